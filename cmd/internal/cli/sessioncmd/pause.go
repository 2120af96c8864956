package sessioncmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewPause returns `pause`.
func NewPause(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "pause TASK",
		Short: "Stop a task's agent and keep its conversation",
		Long: "Stop a task's agent. " +
			"Its worktree and conversation stay, and no move starts it again until you resume it.",
		Example:           "  kangentic pause k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runPause),
	}
}

func runPause(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	task, err := p.Pause(ctx, args[0])
	if err != nil {
		return err
	}
	if err := render.ShowTask(e, "Paused", task); err != nil {
		return err
	}
	leftTheBoard := task.CreatedAt.IsZero()
	if leftTheBoard && task.Worktree != "" {
		e.Sayf("Its card is no longer on the board. Its worktree stays at %s.", task.Worktree)
	}
	return nil
}

// NewCancelRetry returns `cancel-retry`.
func NewCancelRetry(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "cancel-retry TASK",
		Short:             "Call off the automatic retry of a turn that Codex had no capacity for",
		Example:           "  kangentic cancel-retry k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runCancelRetry),
	}
}

func runCancelRetry(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	task, err := p.CancelRetry(ctx, args[0])
	if err != nil {
		return err
	}
	return render.ShowTask(e, "Cancelled the retry of", task)
}
