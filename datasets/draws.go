package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets/internal/cmdstan"
	"github.com/pith/pith/datasets/internal/npy"
)

// DrawsOptions adjust [ReadDraws].
type DrawsOptions struct {
	// Variable names the vector in CmdStan's output; by default log_lik.
	Variable string
	// Skip is the number of draws to pass over at the start of each chain.
	// Saved warm-up counts among them, and is dropped in any case.
	Skip int
}

// ReadDraws reads pointwise log-likelihoods as a matrix with a row for each
// posterior draw and a column for each data point. All its values are finite.
//
// A path that ends in .npy is a NumPy array of draws × points or of chains × draws
// × points. Any other is the CSV output of a CmdStan chain, perhaps compressed with
// gzip: its columns variable.1, variable.2, … are read, and saved warm-up is
// dropped. Chains follow one another in the order given.
//
// The output of generate_quantities does not mark warm-up, so that is looked up in the file that
// its header names as fitted_params. The notes say what was dropped so, or that the lookup failed.
func ReadDraws(paths []string, o DrawsOptions) (draws *mat.Dense, notes []string, err error) {
	switch {
	case len(paths) == 0:
		return nil, nil, errors.New("no file of draws was given")
	case o.Skip < 0:
		return nil, nil, fmt.Errorf("[LogLikSkip] is %d, but cannot be negative", o.Skip)
	}
	if err := distinctFiles(paths); err != nil {
		return nil, nil, err
	}
	array := slices.IndexFunc(paths, func(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npy") })
	switch {
	case array < 0:
		return readChains(paths, cmp.Or(o.Variable, "log_lik"), o.Skip)
	case len(paths) > 1:
		return nil, nil, fmt.Errorf("%s: a .npy file must come alone; save all chains as one array of chains × draws × rows", paths[array])
	}
	draws, err = readArrayOfDraws(paths[0], o.Skip)
	return draws, nil, err
}

// distinctFiles refuses a chain given twice, whose held-out draws would not be fresh.
func distinctFiles(paths []string) error {
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		for _, other := range seen {
			if os.SameFile(info, other) {
				return fmt.Errorf("%s is given twice", path)
			}
		}
		seen = append(seen, info)
	}
	return nil
}

func readChains(paths []string, variable string, skip int) (matrix *mat.Dense, notes []string, err error) {
	var all [][]float64
	var dropped int
	for _, path := range paths {
		chain, err := cmdstan.Read(path, variable)
		if err != nil {
			return nil, nil, err
		}
		warmUp, unknown := chain.InheritWarmUp(path)
		dropped += warmUp
		if unknown != nil && skip == 0 && notes == nil {
			notes = append(notes, fmt.Sprintf("%s comes from generate_quantities, and may begin with warm-up: %v; if the fit saved its warm-up, pass over those draws with [LogLikSkip]", path, unknown))
		}
		draws, err := chain.Draws(skip)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(all) > 0 && len(draws[0]) != len(all[0]) {
			return nil, nil, fmt.Errorf("%s has %d columns of %s, but %s has %d: the chains must come from the same data",
				path, len(draws[0]), variable, paths[0], len(all[0]))
		}
		all = append(all, draws...)
	}
	if dropped > 0 {
		notes = append(notes, fmt.Sprintf("dropped %d draws that are warm-up in fitted_params", dropped))
	}
	return mat.NewDense(len(all), len(all[0]), slices.Concat(all...)), notes, nil
}

func readArrayOfDraws(path string, skip int) (*mat.Dense, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	size := regularSize(file)
	matrix, chains, err := npy.ReadStack(file, size, arrayLimit(0, size != npy.UnknownSize))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	draws, points := matrix.Dims()
	length := draws / chains
	if skip >= length {
		return nil, fmt.Errorf("%s: [LogLikSkip] is %d, but a chain has only %d draws", path, skip, length)
	}
	kept := matrix.RawMatrix().Data[:0] // The draws move up in place.
	for s := range draws {
		if s%length < skip {
			continue
		}
		draw := matrix.RawRowView(s)
		for i, v := range draw {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("%s: the log-likelihood of row %d at draw %d is %g; it must be finite", path, i+1, s+1, v)
			}
		}
		kept = append(kept, draw...)
	}
	return mat.NewDense(len(kept)/points, points, kept), nil
}
