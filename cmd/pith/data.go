package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/harness/cli"
)

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "List and fetch the data sets",
		Long: `List and fetch the data sets.

A set that is not bundled is looked for in $PITH_DATA/NAME, and then in the
user's cache, where downloads go.`,
	}
	cmd.AddCommand(dataListCommand(), dataFetchCommand())
	return cmd
}

func dataListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show each data set, where it is, and who made it",
		Args:  cobra.NoArgs,
		RunE:  listDatasets,
	}
}

func listDatasets(cmd *cobra.Command, _ []string) error {
	for _, info := range datasets.All() {
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%-8s %s\n%8s %s\n%8s %s\n", info.Name, info.Summary, "", info.Credit, "", datasetState(info)); err != nil {
			return err
		}
	}
	return nil
}

func datasetState(info datasets.Info) string {
	if info.Bundled {
		return "bundled"
	}
	dir, err := datasets.Locate(info.Name)
	if err != nil {
		return "missing: run `pith data fetch " + info.Name + "`"
	}
	if _, err := datasets.Fingerprint(info.Name); err != nil {
		return "damaged: " + err.Error()
	}
	return "present in " + dir
}

func dataFetchCommand() *cobra.Command {
	var names []string
	for _, info := range datasets.All() {
		names = append(names, info.Name)
	}
	return &cobra.Command{
		Use:   "fetch NAME...",
		Short: "Put data sets on disk and print the paths of their files",
		Long: `Put data sets on disk and print the paths of their files.

A bundled set needs no network. Any other is downloaded from its publisher and
checked, unless a sound copy is already there.`,
		Example:   "  pith data fetch usps adult bike",
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.Usage(errors.New("data fetch needs the name of a set; see `pith data list`"))
			}
			for _, name := range args {
				if _, err := datasets.Lookup(name); err != nil {
					return cli.Usage(err)
				}
			}
			for _, name := range args {
				paths, err := fetch(cmd.Context(), cmd.ErrOrStderr(), name)
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(paths, "\n"))
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// fetchMissing downloads every data set that is not on this machine.
func fetchMissing(ctx context.Context, log io.Writer) error {
	for _, info := range datasets.All() {
		if info.Bundled {
			continue
		}
		if _, err := fetch(ctx, log, info.Name); err != nil {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, log io.Writer, name string) (paths []string, err error) {
	if _, err := datasets.Locate(name); errors.Is(err, datasets.ErrMissing) {
		fmt.Fprintf(log, "Downloading %s from its publisher\n", name)
	}
	return datasets.Fetch(ctx, name)
}
