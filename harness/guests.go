package harness

import (
	"context"

	"github.com/pith/pith/harness/internal/command"
	"github.com/pith/pith/harness/internal/scope"
)

// Guests are the methods that a user brings to an experiment. See [Experiment.Join].
type Guests struct {
	// Named lists the methods that --method asks for.
	Named []string
	// Commands are those of the file that --config names.
	Commands []Command
}

// Command is a method that is a program, in any language.
type Command struct {
	Name string
	// Honours lists the kinds of constraint that the user says it can meet. The
	// experiment gives the words their meaning.
	Honours []string

	program command.Command
}

// Run makes a folder, has ask write a problem in it, runs the program with the
// folder as its last argument, and has read take and check the answer. If the
// program fails or passes its time limit, or read fails, the error ends as the
// program's output does.
func (c Command) Run(ctx context.Context, ask, read func(folder string) error) error {
	return c.program.Run(ctx, ask, read)
}

func guestsOf(s scope.Scope) Guests {
	g := Guests{Named: s.Methods}
	for _, c := range s.Commands {
		g.Commands = append(g.Commands, Command{Name: c.Name, Honours: c.Honours, program: c})
	}
	return g
}
