// Package scope says how a run departs from an experiment as it is committed,
// other than by its parameters.
package scope

import (
	"slices"
	"strings"

	"github.com/pith/pith/harness/internal/command"
)

// Scope is what the user has left out of an experiment, or added. The zero value is the experiment itself.
type Scope struct {
	// Methods and Cases, if set, are the only ones to run.
	Methods []string `toml:"methods,omitempty"`
	Cases   []string `toml:"cases,omitempty"`
	// Timed keeps the seconds that the trials record.
	Timed    bool              `toml:"timed,omitempty"`
	Commands []command.Command `toml:"commands,omitempty"`
}

// IsZero reports whether nothing is left out or added.
func (s Scope) IsZero() bool { return !s.Partial() && !s.Timed && len(s.Commands) == 0 }

// Partial reports whether methods or cases are left out.
func (s Scope) Partial() bool { return len(s.Methods)+len(s.Cases) > 0 }

// HasMethod reports whether a method is not left out.
func (s Scope) HasMethod(name string) bool {
	return len(s.Methods) == 0 || slices.Contains(s.Methods, name)
}

// HasCase reports whether a case is not left out.
func (s Scope) HasCase(name string) bool { return len(s.Cases) == 0 || slices.Contains(s.Cases, name) }

func (s Scope) String() string {
	var parts, commands []string
	for _, c := range s.Commands {
		commands = append(commands, c.Name)
	}
	list := func(what string, names []string) {
		if len(names) > 0 {
			parts = append(parts, what+" "+strings.Join(names, ", "))
		}
	}
	list("only the methods", s.Methods)
	list("only the cases", s.Cases)
	list("with the commands", commands)
	if s.Timed {
		parts = append(parts, "timed")
	}
	if len(parts) == 0 {
		return "the whole experiment"
	}
	return strings.Join(parts, "; ")
}
