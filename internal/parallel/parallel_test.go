package parallel

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTheEarliestErrorStopsTheJobs(t *testing.T) {
	const workers, firstBad = 4, 50
	var started atomic.Int64
	err := Do(t.Context(), workers, 1000, func(_, job int) error {
		if started.Add(1); job >= firstBad {
			return fmt.Errorf("job %d", job)
		}
		return nil
	})
	if fmt.Sprint(err) != "job 50" || started.Load() > firstBad+workers {
		t.Errorf("got %v after %d jobs", err, started.Load())
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "out of range") || !strings.Contains(cause, "parallel_test.go") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_ = Do(t.Context(), 2, 4, func(_, _ int) error { panic("out of range") })
}
