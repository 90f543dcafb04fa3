package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/internal/plots"
	"github.com/pith/pith/internal/emit"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/suggest"
	"github.com/pith/pith/subset"
)

// emittedPaths returns the suffixes of the files of --emit, and their paths.
func (o *coresetFlags) emittedPaths() (suffixes, paths []string) {
	stem := strings.TrimSuffix(o.output, ".gz")
	suffixes = emit.Suffixes(o.language, max(1, len(o.spec.Formula)))
	for _, suffix := range suffixes {
		paths = append(paths, strings.TrimSuffix(stem, filepath.Ext(stem))+suffix)
	}
	return suffixes, paths
}

func (o *coresetFlags) checkDestinations(inputs []string) error {
	switch languages := emit.Languages(); {
	case o.plot != "" && o.logLik != nil && len(o.spec.Group) == 0:
		return errors.New("--plot has nothing to draw: --log-lik gives no coefficients, and there is no --group")
	case o.language != "" && !slices.Contains(languages, o.language):
		return fmt.Errorf("--emit is %q, not one of %s%s", o.language, strings.Join(languages, ", "), suggest.Hint(o.language, languages))
	case o.language != "" && (o.output == "" || o.output == "-"):
		return errors.New("--emit needs --output with a file, after which its files are named")
	}
	_, paths := o.emittedPaths()
	if err := o.checkOutput(inputs, paths...); err != nil {
		return err
	}
	return checkReplaceable(paths)
}

func checkReplaceable(emitted []string) error {
	for _, path := range emitted {
		if err := emit.CheckReplaceable(path); err != nil {
			return fmt.Errorf("--emit: %w; move it, or give --output another name", err)
		}
	}
	return nil
}

// writeFiles writes nothing after an interrupt.
func (o *coresetFlags) writeFiles(cmd *cobra.Command, report *subset.CoresetReport) error {
	files, err := plotted(o.outputFlags, report, plots.Coreset)
	if err != nil {
		return err
	}
	if o.language != "" {
		emitted, err := report.Emit(o.language)
		if err != nil {
			return fault.Failure(fmt.Errorf("--emit: %w", err))
		}
		suffixes, paths := o.emittedPaths()
		if err := checkReplaceable(paths); err != nil { // One may have been edited during a long run.
			return err
		}
		for i, path := range paths {
			files[path] = emit.Seal(emitted[suffixes[i]])
		}
		report.Notes = append(report.Notes, "the weighted model is in "+strings.Join(paths, " and "))
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	return o.write(cmd, report.Selection, &report.Remarks, files)
}
