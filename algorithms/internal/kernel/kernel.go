// Package kernel holds the inner loops: passes over a matrix, matrix products
// and exponentials. On amd64 it picks AVX2/FMA or AVX-512 code at run time, and
// elsewhere portable Go. No result depends on the number of threads, nor, in
// float64 and but for [LogSigmoid] and [AddRBFSums], on the processor.
package kernel

//go:generate go run -C asm . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg kernel

import (
	"golang.org/x/exp/constraints"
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
type Matrix[T constraints.Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// NewMatrix returns a matrix of zeros.
func NewMatrix[T constraints.Float](rows, cols int) Matrix[T] {
	return Matrix[T]{rows, cols, cols, large.Make[T](rows * cols)}
}

// View shares the storage of x.
func View(x *mat.Dense) Matrix[float64] {
	raw := x.RawMatrix()
	return Matrix[float64]{raw.Rows, raw.Cols, raw.Stride, raw.Data}
}

// Row returns row i, sharing its storage.
func (m Matrix[T]) Row(i int) []T {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// Slice returns rows low … high−1, sharing their storage.
func (m Matrix[T]) Slice(low, high int) Matrix[T] {
	return Matrix[T]{high - low, m.Cols, m.Stride, m.Data[min(low*m.Stride, len(m.Data)):]}
}

// Columns returns columns low … high−1, sharing their storage.
func (m Matrix[T]) Columns(low, high int) Matrix[T] {
	return Matrix[T]{m.Rows, high - low, m.Stride, m.Data[min(low, len(m.Data)):]}
}
