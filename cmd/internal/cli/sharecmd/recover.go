package sharecmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks"
)

type recoverOptions struct {
	all, accept, dryRun bool
}

// NewRecover returns `recover`.
func NewRecover(e *env.Env) *cobra.Command {
	opts := &recoverOptions{}
	cmd := &cobra.Command{
		Use:   "recover [COMMIT...]",
		Short: "Bring back the change files that a commit removed",
		Long: "Bring back the change files and attachments that commits removed, as unshared changes. It takes the\n" +
			"removals that wait for an answer, and lists the older and the accepted ones; name their commits to take those.",
		Example: "  kangentic recover --dry-run\n  kangentic recover\n" +
			"  kangentic recover --accept   # the removal was meant",
		Args:              usage.Args(0, usage.Many),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.accept, "accept", false, "let the files go, so that nobody on the team is asked again")
	cmd.Flags().BoolVarP(&opts.all, "all", "a", false, "also bring back the older and the accepted removals")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "only list the removals, with all their tasks")
	usage.Exclusive(cmd, "accept", "all", "dry-run")
	return cmd
}

func (o *recoverOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	outcome, err := o.answer(ctx, p.Removals(), hooks.RemovalAnswer{Commits: args, All: o.all})
	if err != nil {
		return err
	}
	return e.Show(outcome, func() { o.print(e, outcome) })
}

func (o *recoverOptions) answer(
	ctx context.Context, removals hooks.Removals, answer hooks.RemovalAnswer,
) (hooks.RemovalOutcome, error) {
	switch {
	case o.dryRun && len(answer.Commits) > 0:
		return removals.ListOf(ctx, answer.Commits)
	case o.dryRun:
		return removals.List(ctx)
	case o.accept:
		return removals.Accept(ctx, answer)
	}
	return removals.Recover(ctx, answer)
}

func (o *recoverOptions) print(e *env.Env, outcome hooks.RemovalOutcome) {
	for _, removal := range outcome.Recovered {
		printRemoval(e, "Recovered", removal)
	}
	for _, removal := range outcome.Accepted {
		printRemoval(e, "Accepted", removal)
	}
	switch {
	case slices.ContainsFunc(outcome.Recovered, isStillUpstream):
		e.Linef("The files are back in this clone; `kangentic commit` puts them back on the board branch.")
	case len(outcome.Recovered) > 0:
		e.Linef("The files are back in this clone; `kangentic sync` shares them.")
	case len(outcome.Accepted) > 0:
		e.Linef("`kangentic sync` tells the team, so that nobody else is asked.")
	case len(outcome.Others) == 0:
		e.Linef("Nothing to recover.")
	case !o.dryRun:
		e.Linef("Nothing was changed.")
	}
	printOthers(e, outcome.Others)
	printRemovals(e, hooks.RemovalReport{RemovalsUnknown: outcome.RemovalsUnknown})
}

// isStillUpstream is true if the remote never lost the files, so that a sync has nothing to send.
func isStillUpstream(removal hooks.Removal) bool { return removal.Local && removal.Pending }

func printOthers(e *env.Env, others []hooks.Removal) {
	headings := map[store.RemovalState]string{
		store.RemovalOpen:      "Waits for an answer",
		store.RemovalRecovered: "Recovered, and not shared yet",
		store.RemovalAccepted:  "Accepted earlier",
		store.RemovalOlder:     "From before removals were announced",
	}
	for _, removal := range others {
		printRemoval(e, headings[removal.State], removal)
		if removal.State != store.RemovalRecovered {
			e.Linef("  `kangentic recover %.7s` brings that back.", removal.Commit)
		}
	}
}

func printRemoval(e *env.Env, heading string, removal hooks.Removal) {
	e.Linef("%s: commit %.7s %q removed %s.",
		heading, removal.Commit, gitboard.Excerpt(removal.Subject), gitboard.Count(len(removal.Files), "board file"))
	for _, task := range removal.Tasks {
		part := "some of its changes"
		if task.Gone {
			part = "the whole task"
		}
		e.Linef("  %s %q: %s", task.ShortID, task.Title, part)
	}
}

// printRemovals is the part of `status` about removed change files.
func printRemovals(e *env.Env, report hooks.RemovalReport) {
	for _, warning := range report.Warnings() {
		e.Linef("%s", warning.Text)
	}
	if report.RemovalsUnknown {
		e.Linef("%s", report.Doubt().Text)
	}
}
