package cli_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/harness"
)

// BenchmarkTrivialTrials measures all that a run costs beyond its trials' own work.
func BenchmarkTrivialTrials(b *testing.B) {
	e := toy(faults{})
	e.Claims = nil
	e.Run = func(_ context.Context, t *harness.Trial, _ parameters) error {
		t.Record("descent", "loss", 0, float64(t.Index))
		return nil
	}
	for _, trials := range []int{10_000, 100_000} {
		for _, cache := range []string{"empty", "full", "off"} {
			b.Run(fmt.Sprintf("trials=%d/cache=%s", trials, cache), func(b *testing.B) {
				b.Chdir(b.TempDir())
				args := strings.Fields(fmt.Sprintf("run toy --trials %d --no-cache=%t", trials, cache == "off"))
				run := func() {
					if status := app(e).Main(b.Context(), args, io.Discard, io.Discard); status != 0 {
						b.Fatalf("status %d", status)
					}
				}
				if cache == "full" {
					run()
				}
				peak := watchHeap()
				for b.Loop() {
					run()
					if cache == "empty" {
						b.StopTimer()
						_ = os.RemoveAll(".lab-cache")
						b.StartTimer()
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*trials), "µs/trial")
				b.ReportMetric(float64(peak())/1e6, "live-MB")
			})
		}
	}
}

// watchHeap samples the live heap until peak is called.
func watchHeap() (peak func() uint64) {
	result := make(chan uint64)
	go func() {
		sample, peak := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
		for {
			select {
			case result <- peak:
				return
			case <-time.After(5 * time.Millisecond):
				metrics.Read(sample)
				peak = max(peak, sample[0].Value.Uint64())
			}
		}
	}()
	return func() uint64 { return <-result }
}
