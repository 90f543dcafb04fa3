package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/emit"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/suggest"
	"github.com/pith/pith/subset"
)

func (o *coresetFlags) emittedPath(suffix string) string {
	stem := strings.TrimSuffix(o.output, ".gz")
	return strings.TrimSuffix(stem, filepath.Ext(stem)) + suffix
}

func (o *coresetFlags) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(o.plot), "."))
}

func (o *coresetFlags) checkDestinations(inputs []string) error {
	switch languages := emit.Languages(); {
	case o.plot != "" && !slices.Contains([]string{"png", "svg", "pdf"}, o.plotFormat()):
		return fmt.Errorf("--plot is %s, but must end in .png, .svg or .pdf", o.plot)
	case o.plot != "" && o.logLik != nil && len(o.spec.Group) == 0:
		return errors.New("--plot has nothing to draw: --log-lik gives no coefficients, and there is no --group")
	case o.language != "" && !slices.Contains(languages, o.language):
		return fmt.Errorf("--emit is %q, not one of %s%s", o.language, strings.Join(languages, ", "), suggest.Hint(o.language, languages))
	case o.language != "" && (o.output == "" || o.output == "-"):
		return errors.New("--emit needs --output with a file, after which its files are named")
	}
	others := [][2]string{{"--plot", o.plot}}
	for _, suffix := range emit.Suffixes(o.language, max(1, len(o.spec.Formula))) {
		others = append(others, [2]string{"--emit", o.emittedPath(suffix)})
	}
	output, _ := filepath.Abs(o.output)
	for _, other := range others {
		flag, path := other[0], other[1]
		// Some file systems ignore case.
		if absolute, _ := filepath.Abs(path); path != "" && strings.EqualFold(absolute, output) {
			return fmt.Errorf("%s and --output would both write %s", flag, path)
		}
		if err := checkDestination(flag, path, inputs); err != nil {
			return err
		}
	}
	return o.checkOutput(inputs)
}

// writeFiles replaces no file until all are ready, and none after an interrupt.
func (o *coresetFlags) writeFiles(cmd *cobra.Command, report *subset.CoresetReport) error {
	contents := map[string][]byte{}
	if o.plot != "" {
		files, err := drawCoreset(report)
		if err != nil {
			return fault.Failure(fmt.Errorf("--plot: %w", err))
		}
		contents[o.plot] = files[o.plotFormat()]
	}
	if o.language != "" {
		files, err := report.Emit(o.language)
		if err != nil {
			return fault.Failure(fmt.Errorf("--emit: %w", err))
		}
		var paths []string
		for _, suffix := range emit.Suffixes(o.language, max(1, len(o.spec.Formula))) {
			paths = append(paths, o.emittedPath(suffix))
			contents[o.emittedPath(suffix)] = files[suffix]
		}
		report.Notes = append(report.Notes, "the weighted model is in "+strings.Join(paths, " and "))
	}
	var batch atomicfile.Batch
	defer batch.Discard()
	for path, content := range contents {
		if err := batch.Stage(path, atomicfile.Bytes(content)); err != nil {
			return fault.Failure(err)
		}
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err := o.write(cmd, report.Selection, &report.Remarks); err != nil {
		return err
	}
	return fault.Failure(batch.Commit())
}
