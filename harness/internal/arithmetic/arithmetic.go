// Package arithmetic tells apart builds and processors whose floating-point
// results can differ in the last bit.
package arithmetic

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"

	"golang.org/x/sys/cpu"
)

// Portable stands for the fingerprint of work that is the same on every processor.
const Portable = "portable"

const probes = 4096

// Fingerprint names the architecture and the features that select kernels at
// run time, and ends with a hash of some probe computations.
var Fingerprint = sync.OnceValue(func() string {
	name := runtime.GOARCH
	if cpu.X86.HasAVX2 {
		name += "-avx2"
	}
	if cpu.X86.HasFMA {
		name += "-fma"
	}
	hash := sha256.New()
	rng := rand.New(rand.NewPCG(1, 2))
	for range probes {
		a, b, u := rng.NormFloat64(), rng.ExpFloat64(), 1-rng.Float64()
		fusable := a*b + u
		for _, v := range []float64{a, b, fusable, math.Exp(a), math.Log(u), math.Pow(u, a), math.Sin(b), math.Hypot(a, b)} {
			fmt.Fprintf(hash, "%x ", math.Float64bits(v))
		}
	}
	return fmt.Sprintf("%s-%x", name, hash.Sum(nil)[:8])
})
