// Package handcmd holds the commands by which a person works in a task's worktree.
package handcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewPath returns `path`.
func NewPath(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "path TASK",
		Short:             "Print the folder of a task's worktree",
		Long:              "Print the folder of a task's worktree, and nothing else, for `cd \"$(kangentic path TASK)\"`.",
		Example:           "  kangentic path k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Opening(runPath),
	}
}

func runPath(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	place, err := p.Workplaces().Find(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(place, func() {
		if e.StdoutIsTerminal {
			e.Linef("%s", place.Path)
			return
		}
		fmt.Fprintln(e.Out, place.Path) // a shell needs every byte
	})
}
