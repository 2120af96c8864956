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
		Use:               "attach TASK",
		Short:             "Use a task's agent in this terminal; " + session.DetachKey + " detaches",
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
	e.Sayf("%s detaches and leaves the agent running.", session.DetachKey)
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
	return &cobra.Command{
		Use:               "peek TASK",
		Short:             "Print what a task's agent has on its screen",
		Example:           "  kangentic peek k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runPeek),
	}
}

type peekResult struct {
	Screen string `json:"screen"`
}

func runPeek(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	screen, err := p.Peek(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(peekResult{Screen: screen}, func() { e.Block("", strings.TrimRight(screen, "\n")) })
}
