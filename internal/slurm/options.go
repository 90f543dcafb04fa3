package slurm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// MaxTasks is the highest array index that Slurm allows by default.
const MaxTasks = 1000

const defaultTasks, defaultRetries = 16, 2

// hidesJobID matches --quiet, --wait and --test-only, in every spelling that sbatch takes.
var hidesJobID = regexp.MustCompile(`^(--qu(i|ie|iet)?$|--wait$|--te[a-z-]*$|-[HOsv]*[QW])`)

// Options say what to ask of the cluster. Empty texts leave its defaults.
type Options struct {
	// Enabled is --slurm. [Run] does not read it.
	Enabled   bool   `toml:"-"`
	Partition string `toml:"partition"`
	Time      string `toml:"time"`
	Memory    string `toml:"memory"`
	// Extra are further arguments of sbatch, one option each.
	Extra []string `toml:"options"`
	// Retries is how many times a lost task is submitted again.
	Retries int `toml:"retries"`
	// Tasks is the most tasks that run at once.
	Tasks int `toml:"tasks"`
}

// Defaults returns the options that no flag has changed.
func Defaults() Options { return Options{Retries: defaultRetries, Tasks: defaultTasks} }

// Register adds --slurm and its options to flags.
func (o *Options) Register(flags *pflag.FlagSet) {
	flags.BoolVar(&o.Enabled, "slurm", false, "do the work in a Slurm job array; the nodes must share the working folder")
	flags.StringVar(&o.Partition, "slurm-partition", "", "submit to the partition `NAME`")
	flags.StringVar(&o.Time, "slurm-time", "", "give each task this `TIME`, such as 2:00:00")
	flags.StringVar(&o.Memory, "slurm-memory", "", "give each task this `SIZE` of memory, such as 4G")
	flags.StringArrayVar(&o.Extra, "slurm-option", nil, "pass `OPTION` to sbatch, such as --account=lab; may be repeated")
	flags.IntVar(&o.Retries, "slurm-retries", defaultRetries, "submit a lost task again up to `N` times")
	flags.IntVar(&o.Tasks, "slurm-tasks", defaultTasks, "run up to `N` tasks at once")
}

// Fill takes from base each option whose flag was not given. Extra adds to base's.
func (o *Options) Fill(flags *pflag.FlagSet, base Options) {
	for flag, fill := range map[string]func(){
		"slurm-partition": func() { o.Partition = base.Partition },
		"slurm-time":      func() { o.Time = base.Time },
		"slurm-memory":    func() { o.Memory = base.Memory },
		"slurm-retries":   func() { o.Retries = base.Retries },
		"slurm-tasks":     func() { o.Tasks = base.Tasks },
	} {
		if !flags.Changed(flag) {
			fill()
		}
	}
	o.Extra = slices.Concat(base.Extra, o.Extra)
}

// Stray refuses a flag that only --slurm reads, if that is absent: the work would run here.
func (o Options) Stray(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if !o.Enabled && strings.HasPrefix(flag.Name, "slurm-") {
			err = fmt.Errorf("--%s needs --slurm", flag.Name)
		}
	})
	return err
}

// Validate refuses options that cannot be submitted.
func (o Options) Validate() error {
	if o.Retries < 0 {
		return fmt.Errorf("--slurm-retries must be at least 0, not %d", o.Retries)
	}
	if o.Tasks < 1 || o.Tasks > MaxTasks {
		return fmt.Errorf("--slurm-tasks must be from 1 to %d, not %d", MaxTasks, o.Tasks)
	}
	for _, option := range o.Extra {
		// sbatch would take a bare word for the script.
		if !strings.HasPrefix(option, "-") {
			return fmt.Errorf("--slurm-option takes one option of sbatch, such as --account=lab, not %q", option)
		}
		if hidesJobID.MatchString(option) {
			return fmt.Errorf("--slurm-option cannot be %s: sbatch must give the job's id at once, so that it can be followed and cancelled", option)
		}
	}
	return nil
}

func (o Options) arguments() []string {
	var args []string
	for _, option := range [][2]string{{"--partition=", o.Partition}, {"--time=", o.Time}, {"--mem=", o.Memory}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	return append(args, o.Extra...)
}
