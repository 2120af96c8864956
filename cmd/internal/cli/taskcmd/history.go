package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type logOptions struct {
	limit int
}

// NewLog returns `log`.
func NewLog(e *env.Env) *cobra.Command {
	opts := &logOptions{}
	cmd := &cobra.Command{
		Use:               "log [TASK]",
		Short:             "Show the history of a task or of the board",
		Long:              "Show events, oldest first.",
		Example:           "  kangentic log -n 20",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().IntVarP(&opts.limit, "limit", "n", 0, "only the latest `N` events")
	return cmd
}

func (o *logOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	task := usage.Optional(args, 0)
	entries, err := p.Log(ctx, task, o.limit)
	if err != nil {
		return err
	}
	withTitles := task == ""
	return e.Show(entries, func() { render.Log(e, entries, withTitles) })
}

// NewUndo returns `undo`.
func NewUndo(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "undo",
		Short:   "Take back your last change to a task",
		Long:    "Take back your last change in this clone, with new events. Run it again to go further back.",
		Example: "  kangentic undo",
		Args:    usage.Args(0, 0),
		RunE:    e.Writing(runUndo),
	}
}

func runUndo(ctx context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	undone, err := p.Undo(ctx)
	if err != nil {
		return err
	}
	return e.Show(undone, func() {
		e.Linef("Took back:")
		render.Changes(e, undone)
	})
}
