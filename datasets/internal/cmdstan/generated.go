package cmdstan

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// InheritWarmUp finds the warm-up in the output of generate_quantities, which has
// a row for each that CmdStan took from a fit, and a header that says only where the
// fit was. The chain was read from path. The error says why the warm-up is not known.
func (c *Chain) InheritWarmUp(path string) (warmUp int, err error) {
	if c.settings["method"] != "generate_quantities" {
		return 0, nil
	}
	name := c.settings["fitted_params"]
	fit := readFit(name, filepath.Dir(path))
	switch {
	case fit == nil:
		return 0, fmt.Errorf("its fitted_params, %.200q, cannot be read", name)
	case len(c.rows) == len(fit.rows), c.takesFirstRows():
		c.warmUp = fit.warmUp
	case len(c.rows) != len(fit.rows)-fit.warmUp: // Else CmdStan has left the warm-up out.
		return 0, fmt.Errorf("it has %d draws, but its fitted_params, %.200q, has %d", len(c.rows), name, len(fit.rows))
	}
	return c.warmUp, nil
}

// takesFirstRows reports a CmdStan before 2.27, which took the first num_samples rows, warm-up or not.
func (c *Chain) takesFirstRows() bool {
	minor, err := strconv.Atoi(c.settings["stan_version_minor"])
	return err == nil && c.settings["stan_version_major"] == "2" && minor < 27
}

// readFit looks beside the output too, since CmdStan may have run in another folder.
func readFit(name, dir string) *Chain {
	for _, path := range []string{filepath.Join(dir, name), name, filepath.Join(dir, filepath.Base(name))} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			fit, _ := Read(path, "")
			return fit
		}
	}
	return nil
}
