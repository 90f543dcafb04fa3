//go:build !amd64

package simd

func gaussianHead(_, _ []float64, _, _ float64) int { return 0 }

func gaussianHeadSum(_, _, _ []float64, _, _ float64) (sum float64, whole int) { return 0, 0 }
