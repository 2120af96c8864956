package layoutcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type automationRunOptions struct {
	column string
}

func newAutomationRun(e *env.Env) *cobra.Command {
	opts := &automationRunOptions{}
	cmd := &cobra.Command{
		Use:               "run TASK NAME",
		Short:             "Run an automation for a task now, whatever its guards say",
		Example:           `  kangentic automation run k3f9 "Ping the channel"`,
		Args:              usage.Args(2, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVar(&opts.column, "column", "", "the `COLUMN` that has it, if not the task's own")
	complete.Flag(cmd, "column", complete.Columns(e))
	return cmd
}

func (o *automationRunOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	run, err := p.RunAutomation(ctx, args[0], args[1], o.column)
	if err != nil {
		return err
	}
	if err := e.Show(run, func() { render.Run(e, run, true) }); err != nil {
		return err
	}
	if run.Status == hooks.RunFailed || run.Status == hooks.RunSkipped {
		return fmt.Errorf("%q did not succeed", run.Name)
	}
	return nil
}

func newShortcutRun(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "run SHORTCUT TASK",
		Short:             "Run a shortcut's command for a task",
		Example:           `  kangentic shortcut run "Open editor" k3f9`,
		Args:              usage.Args(2, 2),
		ValidArgsFunction: complete.Args(completeNames(e, shortcutLabels, nil), complete.Tasks(e)),
		RunE:              e.Reading(runShortcut),
	}
}

func runShortcut(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	return p.RunShortcut(ctx, args[0], args[1], e.Stdin, e.Stdout, e.Stderr)
}
