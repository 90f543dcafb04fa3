package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/config"
	"github.com/pith/pith/harness/internal/report"
	"github.com/pith/pith/harness/internal/run"
	"github.com/pith/pith/harness/internal/scope"
	"github.com/pith/pith/internal/textfile"
)

// paperFile, in the working folder, overrides the built-in parameters.
const paperFile = "paper.toml"

// settingFlags are the flags that say what to run and on how many workers.
type settingFlags struct {
	cmd    *cobra.Command
	config string
	sets   []string
	trials int
	seed   int64
	jobs   int
	scope  scope.Scope
}

func addSettingFlags(cmd *cobra.Command) *settingFlags {
	f, flags := &settingFlags{cmd: cmd}, cmd.Flags()
	flags.StringVar(&f.config, "config", "", "override parameters, and take methods that are commands, from a TOML `FILE`")
	flags.StringArrayVar(&f.sets, "set", nil, "override a parameter, as `KEY=VALUE` or NAME.KEY=VALUE; may be repeated")
	flags.IntVar(&f.trials, "trials", 0, "run `N` trials of each case (default from "+paperFile+")")
	flags.Int64Var(&f.seed, "seed", 0, "hash every random stream from `N` (default from "+paperFile+")")
	flags.IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` trials at once; the results do not depend on it")
	return f
}

// addPartFlags lets a command take a part of an experiment.
func (f *settingFlags) addPartFlags() {
	f.cmd.Flags().StringSliceVar(&f.scope.Methods, "method", nil, "run only the methods `A,B`")
	f.cmd.Flags().StringSliceVar(&f.scope.Cases, "case", nil, "run only the cases `A,B`")
}

// overridden reports whether the flags depart from the project's own settings.
func (f *settingFlags) overridden() bool {
	return !f.scope.IsZero() || slices.ContainsFunc([]string{"config", "set", "trials", "seed"}, f.cmd.Flags().Changed)
}

// configure returns the experiments that args name, with valid settings.
func (p *program) configure(f *settingFlags, args []string) ([]*run.Experiment, error) {
	c, names, err := p.layers(f, args)
	if err != nil {
		return nil, err
	}
	experiments := make([]*run.Experiment, len(names))
	for i, name := range names {
		if experiments[i], err = p.resolve(c, f, name); err != nil {
			return nil, Usage(err)
		}
	}
	return experiments, nil
}

// layers returns what the files and flags say, and the experiments that args name.
func (p *program) layers(f *settingFlags, args []string) (*config.Config, []string, error) {
	if f.jobs < 1 {
		return nil, nil, Usage(fmt.Errorf("--jobs must be at least 1, not %d", f.jobs))
	}
	names, err := p.choose(args)
	if err != nil {
		return nil, nil, err
	}
	c, err := p.readFiles(f)
	if err != nil {
		return nil, nil, Usage(err)
	}
	takesCommands := func(name string) bool { return p.definitions[name].TakesCommands }
	if len(c.Commands) > 0 && !slices.ContainsFunc(names, takesCommands) {
		return nil, nil, Usage(fmt.Errorf("--config: no experiment selected takes a command as a method, as %s is", c.Commands[0].Name))
	}
	return c, names, Usage(f.apply(c, names))
}

func (p *program) resolve(c *config.Config, f *settingFlags, name string) (*run.Experiment, error) {
	settings, err := c.Resolve(name)
	if err != nil {
		return nil, err
	}
	sorted := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	settings.Scope = scope.Scope{Methods: sorted(f.scope.Methods), Cases: sorted(f.scope.Cases), Timed: f.scope.Timed, Commands: c.Commands}
	return p.definitions[name].With(settings)
}

const largestConfig = 1 << 20

// papers returns the built-in paper.toml, and then the working folder's if there is one.
func (p *program) papers() ([]report.Paper, error) {
	layers := []report.Paper{{Name: "the built-in " + paperFile, Text: p.Paper}}
	text, err := textfile.Read(paperFile, "", largestConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return layers, nil
	}
	return append(layers, report.Paper{Name: paperFile, Text: text}), err
}

// readPapers returns the project's own settings.
func (p *program) readPapers() (*config.Config, error) {
	layers, err := p.papers()
	if err != nil {
		return nil, err
	}
	c := run.NewConfig(p.definitions)
	for _, paper := range layers {
		if err := c.AddFile(paper.Name, paper.Text); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (p *program) readFiles(f *settingFlags) (*config.Config, error) {
	c, err := p.readPapers()
	if err == nil && f.cmd.Flags().Changed("config") {
		err = addConfig(c, f.config)
	}
	return c, err
}

// addConfig adds the file that --config names.
func addConfig(c *config.Config, path string) error {
	text, err := textfile.Read(path, "", largestConfig)
	if err == nil {
		err = c.AddNamedFile(path, text)
	}
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	return nil
}

func (f *settingFlags) apply(c *config.Config, names []string) error {
	for _, assignment := range f.sets {
		if err := c.Set("--set", assignment, names); err != nil {
			return err
		}
	}
	for _, key := range []string{"trials", "seed"} {
		if flag := f.cmd.Flags().Lookup(key); flag.Changed {
			if err := c.Set("--"+key, key+"="+flag.Value.String(), names); err != nil {
				return err
			}
		}
	}
	return nil
}
