package workflowcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

func newStart(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "start WORKFLOW",
		Short:             "Start a workflow in this clone",
		Example:           "  kangentic workflow start login",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runStart),
	}
}

func newResume(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "resume WORKFLOW",
		Short:             "Go on with a paused workflow, in this clone",
		Example:           "  kangentic workflow resume login",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runStart),
	}
}

func runStart(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	workflow, err := p.StartWorkflow(ctx, args[0])
	if err != nil {
		return err
	}
	return showWorkflow(e, workflow)
}

func newPause(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "pause WORKFLOW",
		Short:             "Suspend its agents, and start no more",
		Example:           "  kangentic workflow pause login",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runPause),
	}
}

func runPause(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	workflow, err := p.PauseWorkflow(ctx, args[0])
	if err != nil {
		return err
	}
	return showWorkflow(e, workflow)
}

func newDelete(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "delete WORKFLOW",
		Short:   "Delete a workflow, and keep its tasks",
		Example: "  kangentic workflow delete login",
		Args:    usage.Args(1, 1),
		RunE:    e.Writing(runDelete),
	}
}

func runDelete(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	workflow, err := p.DeleteWorkflow(ctx, args[0])
	if err != nil {
		return err
	}
	tasks := gitboard.Count(len(workflow.Tasks), "task")
	return e.Show(workflow, func() {
		e.Linef("Deleted the workflow %q. Its %s stay where they are.", workflow.Title, tasks)
	})
}
