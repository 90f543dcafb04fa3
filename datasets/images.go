package datasets

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/portable"
)

// Images holds labelled square images.
type Images struct {
	// Pixels has a row for each image, which lists its lines from the top.
	Pixels *mat.Dense
	Labels []int
}

// imagesOf copies a table whose last column is the label.
func imagesOf(table *mat.Dense) Images {
	rows, columns := table.Dims()
	labels := make([]int, rows)
	for i := range labels {
		labels[i] = int(table.At(i, columns-1))
	}
	return Images{Pixels: mat.DenseCopyOf(table.Slice(0, rows, 0, columns-1)), Labels: labels}
}

// Smooth returns a blurred copy of images of side × side pixels, one to a row.
// The kernel is a Gaussian of deviation sigma, cut off beyond radius pixels in
// each direction and scaled to sum to one. Pixels beyond the edge have the value
// outside. A sigma of zero changes nothing.
func Smooth(pixels *mat.Dense, side int, sigma float64, radius int, outside float64) (*mat.Dense, error) {
	if pixels == nil || pixels.IsEmpty() {
		return nil, errors.New("no images to smooth")
	}
	rows, columns := pixels.Dims()
	switch {
	case side < 1 || side > columns || side*side != columns:
		return nil, fmt.Errorf("images of %d pixels are not squares of side %d", columns, side)
	case !(sigma >= 0) || math.IsInf(sigma, 0):
		return nil, fmt.Errorf("smoothing sigma is %v; it must be finite and not negative", sigma)
	case radius < 0 || radius > maxRadius:
		return nil, fmt.Errorf("smoothing radius is %d; it must be from 0 to %d", radius, maxRadius)
	case math.IsNaN(outside) || math.IsInf(outside, 0):
		return nil, fmt.Errorf("the value outside the image is %v; it must be finite", outside)
	}
	kernel := gaussian(sigma, radius)
	smooth := mat.NewDense(rows, columns, nil)
	across := make([]float64, columns)
	for i := range rows {
		blurTransposed(across, pixels.RawRowView(i), side, kernel, outside)
		blurTransposed(smooth.RawRowView(i), across, side, kernel, outside)
	}
	return smooth, nil
}

const maxRadius = 1024

func gaussian(sigma float64, radius int) []float64 {
	kernel := make([]float64, 2*radius+1)
	kernel[radius] = 1
	total := 1.0
	for d := 1; d <= radius; d++ {
		z := float64(d) / sigma
		w := portable.Exp(-z * z / 2)
		kernel[radius-d], kernel[radius+d] = w, w
		total += 2 * w
	}
	for j := range kernel {
		kernel[j] /= total
	}
	return kernel
}

// blurTransposed blurs each line of src into a column of dst. The Gaussian is
// separable, so two passes blur both ways and restore the orientation.
func blurTransposed(dst, src []float64, side int, kernel []float64, outside float64) {
	radius := len(kernel) / 2
	for y := range side {
		for x := range side {
			sum := 0.0
			for j, w := range kernel {
				v := outside
				if at := x + j - radius; at >= 0 && at < side {
					v = src[y*side+at]
				}
				sum += float64(w * v)
			}
			dst[x*side+y] = sum
		}
	}
}
