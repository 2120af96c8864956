package sessioncmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

type resumeOptions struct {
	all bool
}

// NewResume returns `resume`.
func NewResume(e *env.Env) *cobra.Command {
	opts := &resumeOptions{}
	cmd := &cobra.Command{
		Use:   "resume [TASK]",
		Short: "Continue a task's suspended conversation",
		Long: "Continue a task's suspended conversation, or with --all each one that a restart interrupted.\n" +
			"--all leaves paused sessions alone, queues those that exceed a limit, and goes on past one that fails.",
		Example:           "  kangentic resume k3f9\n  kangentic resume --all",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().BoolVar(&opts.all, "all", false, "resume every session of this project that a restart interrupted")
	return cmd
}

func (o *resumeOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	namesTask := len(args) > 0
	if o.all == namesTask {
		return usage.Errorf("give either TASK or --all")
	}
	if o.all {
		return resumeAll(ctx, e, p)
	}
	resumed, err := p.Resume(ctx, args[0])
	if err != nil {
		return err
	}
	return render.ShowMoved(e, resumed)
}

func resumeAll(ctx context.Context, e *env.Env, p *hooks.Project) error {
	all, err := p.Attend().ResumeAll(ctx)
	if err != nil {
		return err
	}
	if err := e.Show(all, func() { printResumptions(e, all) }); err != nil {
		return err
	}
	failed := 0
	for _, each := range all {
		if each.Outcome == hooks.ResumeFailed {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s could not be resumed; mend the cause, and run this again", gitboard.Count(failed, "session"))
	}
	return nil
}

func printResumptions(e *env.Env, all []hooks.Resumption) {
	if len(all) == 0 {
		e.Say("No session was interrupted.")
	}
	for _, each := range all {
		name := render.Name(each.Task)
		switch each.Outcome {
		case hooks.Resumed:
			e.Linef("Resumed %s.", name)
		case hooks.ResumeQueued:
			e.Linef("Queued %s: %s.", name, each.Reason)
		case hooks.ResumeSkipped:
			e.Linef("Skipped %s: %s.", name, each.Reason)
		case hooks.ResumeFailed:
			e.Linef("Could not resume %s: %s.", name, each.Reason)
		}
	}
}
