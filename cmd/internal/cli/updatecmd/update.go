// Package updatecmd holds `update`.
package updatecmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/worktrees"
)

type options struct {
	request hooks.UpdateRequest
}

// New returns `update`.
func New(e *env.Env) *cobra.Command {
	opts := &options{}
	cmd := &cobra.Command{
		Use:   "update [TASK...]",
		Short: "Bring the base into tasks' branches",
		Long: "Fetch each task's base and merge it into the task's branch, or rebase the branch onto it. Uncommitted work\n" +
			"comes along. A conflict changes nothing, unless --fix hands it to the task's agent and waits for the answer.\n" +
			"A rebase of commits that have been pushed asks first. Nothing is pushed.",
		Example: "  kangentic update k3f9\n  kangentic update --all --rebase\n  kangentic update k3f9 --fix",
		Args:    usage.Args(0, usage.Many),
		RunE:    e.Writing(opts.run),
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return complete.Offer(cmd, complete.Tasks(e), typed)
	}
	cmd.Flags().BoolVar(&opts.request.All, "all", false, "update every unfinished task whose branch is in this clone")
	cmd.Flags().BoolVar(&opts.request.Rebase, "rebase", false, "rebase the branch instead of merging")
	cmd.Flags().BoolVar(&opts.request.Fix, "fix", false, "have the task's agent resolve a conflict")
	return cmd
}

func (o *options) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	request := o.request
	if request.All == (len(args) > 0) {
		return usage.Errorf("give either TASK or --all")
	}
	request.Tasks = args
	request.Rewrite = e.Yes && request.Rebase
	if !e.JSON {
		request.OnResult = func(result hooks.BranchUpdate) { printResult(e, result) }
	}
	results, err := p.Updates().Several(ctx, request)
	if err != nil {
		return err
	}
	if err := offerRewrite(ctx, e, p, request, results); err != nil {
		return err
	}
	err = e.Show(results, func() {
		if len(results) == 0 {
			e.Say("No unfinished task has a branch in this clone.")
		}
	})
	if err != nil {
		return err
	}
	return failureOf(results, request.All)
}

// offerRewrite asks about each pushed branch that was not rebased, and replaces its result if the person agrees.
func offerRewrite(
	ctx context.Context, e *env.Env, p *hooks.Project, request hooks.UpdateRequest, results []hooks.BranchUpdate,
) error {
	request.Rewrite = true
	for i, result := range results {
		if result.Obstacle != worktrees.ObstaclePushed || !e.CanAsk() || e.JSON {
			continue
		}
		err := e.Confirm(fmt.Sprintf("Rebase %s all the same? It must then be pushed by force.", result.Branch))
		if errors.Is(err, env.ErrDeclined) {
			continue
		}
		if err != nil {
			return err
		}
		if results[i], err = p.Updates().Task(ctx, string(result.Task), request.Options); err != nil {
			return err
		}
		printResult(e, results[i])
	}
	return nil
}

func printResult(e *env.Env, result hooks.BranchUpdate) {
	e.Linef("%s %q: %s.", result.ShortID, result.Title, result.Sentence())
	_ = e.Out.Flush() // the next task may take long; the last flush reports a failure
}

// failureOf passes over a busy agent when all tasks were asked for, since some usually are.
func failureOf(results []hooks.BranchUpdate, all bool) error {
	var reasons []string
	for _, result := range results {
		isLeft := slices.Contains([]hooks.UpdateOutcome{hooks.UpdateStopped, hooks.UpdateFailed}, result.Outcome)
		if isLeft || result.Outcome == hooks.UpdateBusy && !all {
			reasons = append(reasons, result.ShortID+" was not updated: "+result.Brief())
		}
	}
	switch len(reasons) {
	case 0:
		return nil
	case 1:
		return errors.New(reasons[0])
	}
	return fmt.Errorf("%s could not be updated", gitboard.Count(len(reasons), "task"))
}
