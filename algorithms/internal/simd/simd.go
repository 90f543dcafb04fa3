// Package simd holds the inner loops: passes over a matrix, matrix products
// and exponentials. On amd64 it picks AVX2/FMA or AVX-512 code at run time, and
// elsewhere portable Go. No result depends on the number of threads, nor,
// but for [LogSigmoid] and [AddRBFSums], on the processor.
package simd

//go:generate go run -C asm . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg simd

import (
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/large"
)

type instructionSet int

const (
	plainGo instructionSet = iota
	avx2
	avx512
)

// instructions is the best set that this processor has; tests lower it.
var instructions = detect()

// Matrix is a view of row-major storage, which unlike mat.Dense may be empty.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, cols, large.Make[float64](rows * cols)}
}

// View shares the storage of x.
func View(x *mat.Dense) Matrix {
	raw := x.RawMatrix()
	return Matrix{raw.Rows, raw.Cols, raw.Stride, raw.Data}
}

// Row returns row i, sharing its storage.
func (m Matrix) Row(i int) []float64 {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// Slice returns rows low … high−1, sharing their storage.
func (m Matrix) Slice(low, high int) Matrix {
	return Matrix{high - low, m.Cols, m.Stride, m.Data[min(low*m.Stride, len(m.Data)):]}
}

// Columns returns columns low … high−1, sharing their storage.
func (m Matrix) Columns(low, high int) Matrix {
	return Matrix{m.Rows, high - low, m.Stride, m.Data[min(low, len(m.Data)):]}
}
