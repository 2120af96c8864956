// Package attemptcmd holds the commands that compare a task's attempts, and keep one.
package attemptcmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

type compareOptions struct {
	verify bool
}

// NewCompare returns `compare`.
func NewCompare(e *env.Env) *cobra.Command {
	opts := &compareOptions{}
	cmd := &cobra.Command{
		Use:   "compare TASK",
		Short: "Set a task's attempts side by side: checks, size, cost and time",
		Long: "Set the attempts that `spawn --attempts` started side by side. TASK may also be one of them.\n" +
			"The size includes uncommitted files, and the time leaves out what an agent spent waiting.",
		Example:           "  kangentic compare k3f9\n  kangentic compare k3f9 --verify",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.verify, "verify", false, "first run the checks of the attempts that have no result")
	return cmd
}

func (o *compareOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	comparison, err := o.compare(ctx, e, p.Attempts(), args[0])
	if err != nil {
		return err
	}
	return e.Show(comparison, func() { printComparison(e, comparison) })
}

func (o *compareOptions) compare(ctx context.Context, e *env.Env, attempts hooks.Attempts, task string) (hooks.Comparison, error) {
	if !o.verify {
		return attempts.Compare(ctx, task)
	}
	return attempts.Verify(ctx, task, func(attempt string, step hooks.CheckProgress) {
		if step.Result == nil {
			e.Sayf("Running %s on %s (%d of %d)…", step.Name, attempt, step.Number, step.Total)
		}
	})
}

func printComparison(e *env.Env, comparison hooks.Comparison) {
	e.Linef("Attempts at %s %q", comparison.ShortID, comparison.Title)
	rows := [][]string{cells(outcome.AttemptHeadings())}
	for i := range comparison.Attempts {
		rows = append(rows, cells(outcome.OfAttempt(&comparison.Attempts[i])))
	}
	render.Table(e, rows)
	for _, attempt := range comparison.Attempts {
		if attempt.Checks.Is(hooks.ChecksFailed) {
			e.Linef("%s: %s", attempt.ShortID, attempt.Checks.Detail)
		}
	}
	if slices.ContainsFunc(comparison.Attempts, lacksResult) {
		e.Sayf("`kangentic compare %s --verify` runs the checks that have no result.", comparison.ShortID)
	}
	e.Say("`kangentic diff ID` shows an attempt's change, and `kangentic pick ID` keeps it.")
}

func cells(row outcome.AttemptRow) []string {
	return render.OneLineEach(row.ID, row.Agent, row.State, row.Checks, row.Size, row.Cost, row.Tokens, row.Time)
}

func lacksResult(attempt hooks.ComparedAttempt) bool {
	isDue := attempt.Checks.Is(hooks.ChecksUnchecked) || attempt.Checks.Is(hooks.ChecksStale)
	return isDue && attempt.State != hooks.AttemptRetired
}
