package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

type mergeOptions struct {
	merge hooks.MergeOptions
}

// NewMerge returns `merge`.
func NewMerge(e *env.Env) *cobra.Command {
	opts := &mergeOptions{}
	cmd := &cobra.Command{
		Use:   "merge TASK",
		Short: "Merge a task's branch into its base",
		Long: "Merge a task's branch into its base, wherever that is checked out. A conflict, or uncommitted\n" +
			"changes in the base's checkout, change nothing. The card and the branch stay, and nothing is pushed.",
		Example:           "  kangentic merge k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVarP(&opts.merge.Message, "message", "m", "", "use `MESSAGE` for a merge commit")
	cmd.Flags().BoolVar(&opts.merge.NoVerify, "no-verify", false, "skip git's pre-merge-commit and commit-msg hooks")
	return cmd
}

func (o *mergeOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	merged, err := p.Merges().Merge(ctx, args[0], o.merge)
	if err != nil {
		return err
	}
	return e.Show(merged, func() {
		switch merged.HeldBy {
		case "":
			e.Linef("Merged %s of %s into %s, which is now at %.10s. Nothing was pushed.",
				gitboard.Count(merged.Commits, "commit"), merged.Branch, merged.Base, merged.Commit)
		case string(merged.Base):
			e.Linef("Nothing to merge: %s has no changes that %s lacks.", merged.Branch, merged.Base)
		default:
			e.Linef("Nothing to merge: %s has no changes that %s lacks. A pull brings %s up to date.",
				merged.Branch, merged.HeldBy, merged.Base)
		}
	})
}
