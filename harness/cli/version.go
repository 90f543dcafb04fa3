package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"

	"github.com/pith/pith/harness/internal/arithmetic"
)

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, the commit and the arithmetic of this build",
		Example: p.examples("version"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build, ok := debug.ReadBuildInfo()
			if !ok {
				build = new(debug.BuildInfo)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s\ncommit %s\nbuilt by %s for %s/%s\narithmetic %s\n",
				p.Name, cmp.Or(p.Version, build.Main.Version), commit(build), runtime.Version(), runtime.GOOS, runtime.GOARCH, arithmetic.Fingerprint())
			return err
		},
	}
}

// commit names the commit that Go stamped into a build: in a checkout by itself,
// and under go install as the end of the version.
func commit(build *debug.BuildInfo) string {
	stamps := map[string]string{}
	for _, setting := range build.Settings {
		stamps[setting.Key] = setting.Value
	}
	installed, _ := module.PseudoVersionRev(build.Main.Version) // A tag has none.
	text := cmp.Or(stamps["vcs.revision"], installed, "not recorded")
	if stamps["vcs.modified"] == "true" {
		text += ", with changes"
	}
	return text
}
