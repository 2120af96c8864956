package attemptcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewPick returns `pick`.
func NewPick(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "pick ATTEMPT",
		Short: "Keep one attempt at a task, and retire the others",
		Long: "Keep one attempt at a task. The others are cancelled: their agents stop and their worktrees go, but their\n" +
			"branches and uncommitted files are kept. Picking a retired attempt brings it back.\n" +
			"The task itself goes to Done with the picked attempt.",
		Example:           "  kangentic pick p81c",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(runPick),
	}
}

func runPick(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	pick, err := p.Attempts().Pick(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(pick, func() {
		e.Linef("Picked %s for %s. It is in %s.", render.Name(pick.Picked), pick.Original.ShortID, pick.Picked.Column)
		for _, retired := range pick.Retired {
			e.Linef("Retired %s; `kangentic pick %s` brings it back with all its work.", render.Name(retired), retired.ShortID)
		}
	})
}
