package simd

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestLogSigmoid(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T) {
		arguments := append(floats.Span(make([]float64, 5000), -700, 700), floats.Span(make([]float64, 5003), -3, 3)...)
		got := slices.Clone(arguments)
		LogSigmoid(got)
		for i, x := range arguments {
			near(t, "LogSigmoid's ratio", -got[i]/math.Log1p(math.Exp(-x)), 1, 1e-15)
		}
		edges := []float64{800, math.Inf(1), -1e9, math.Inf(-1), math.NaN()}
		LogSigmoid(edges)
		if !floats.Same(edges, []float64{0, 0, -1e9, math.Inf(-1), math.NaN()}) {
			t.Errorf("LogSigmoid at the edges gives %v", edges)
		}
	})
}
