package sessioncmd

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/adapters/session"
	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewAttach returns `attach`.
func NewAttach(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "attach TASK",
		Short: "Use a task's agent in this terminal; " + session.DetachKey + " detaches",
		Long: "Use a task's agent in this terminal. " + session.DetachKey + " detaches and leaves the agent running; " +
			"the setting attach.detachKey chooses another key. Ctrl-Z does nothing.",
		Example:           "  kangentic attach k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runAttach),
	}
}

func runAttach(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	terminal, isFile := e.Stdin.(*os.File)
	if !isFile || !e.StdinIsTerminal || !e.StdoutIsTerminal {
		return errors.New("attach needs a terminal; `kangentic peek` and `kangentic send` work without one")
	}
	e.Sayf("%s detaches and leaves the agent running.", p.Terminals().DetachKey())
	detached, err := p.Attach(ctx, args[0], terminal, e.Stdout)
	if detached {
		e.Say("Detached. The agent keeps running.")
		return err
	}
	if err != nil {
		return err
	}
	e.Say("The session has ended.")
	return nil
}

// NewPeek returns `peek`.
func NewPeek(e *env.Env) *cobra.Command {
	var o peekOptions
	cmd := &cobra.Command{
		Use:               "peek TASK",
		Short:             "Print what a task's agent has on its screen",
		Example:           "  kangentic peek k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(o.run),
	}
	cmd.Flags().BoolVar(&o.scrollback, "scrollback", false, "also print the lines that have left the screen")
	return cmd
}

type peekOptions struct {
	scrollback bool
}

type peekResult struct {
	Screen string `json:"screen"`
}

func (o *peekOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	peek := p.Peek
	if o.scrollback {
		peek = p.Terminals().Scrollback
	}
	screen, err := peek(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(peekResult{Screen: screen}, func() { e.Block("", strings.TrimRight(screen, "\n")) })
}
