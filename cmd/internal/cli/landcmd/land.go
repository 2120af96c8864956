// Package landcmd has the commands that put a task's work on its base, and take it back.
package landcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type landOptions struct {
	sharedOptions
	squash, rebase, merge bool
	fix, commit           bool
}

// NewLand returns `land`.
func NewLand(e *env.Env) *cobra.Command {
	opts := &landOptions{}
	cmd := &cobra.Command{
		Use:   "land TASK...",
		Short: "Check tasks as merged with their base, and put them on it",
		Long: "Merge each task's work with its base in a scratch worktree, run git's commit hooks and the team's checks\n" +
			"on the result, and only then move the base. The card goes to Done. Tasks land one after another, blockers\n" +
			"first. A conflict or a failed check leaves the base untouched, and the other tasks go on.",
		Example: "  kangentic land k3f9\n  kangentic land k3f9 p81c --push --fix\n" +
			"  kangentic land k3f9 --merge -m \"Fix the race\"",
		Args:              usage.Args(1, usage.Many),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.squash, "squash", false, "land as one commit, whatever landStrategy says")
	flags.BoolVar(&opts.rebase, "rebase", false, "land a copy of each commit")
	flags.BoolVar(&opts.merge, "merge", false, "land by a merge commit")
	flags.BoolVar(&opts.fix, "fix", false, "hand a conflict or a failure to the task's agent, three times at most")
	flags.BoolVar(&opts.commit, "commit", false, "commit the tasks' uncommitted files first, without asking")
	usage.Exclusive(cmd, "squash", "rebase", "merge")
	opts.addFlags(cmd)
	return cmd
}

func (o *landOptions) strategy() schema.LandStrategy {
	switch {
	case o.squash:
		return schema.LandSquash
	case o.rebase:
		return schema.LandRebase
	case o.merge:
		return schema.LandMerge
	}
	return ""
}

func (o *landOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if o.message != "" && (len(args) > 1 || o.rebase) {
		return usage.Errorf("-m is the message of one commit, so it goes with neither --rebase nor several tasks")
	}
	options := o.options(e)
	options.Strategy = o.strategy()
	options.Fix = o.fix
	options.Commit = o.commit || e.Yes
	if e.CanAsk() {
		options.Offer = func(task hooks.LandSubject, files []string) bool { return render.OfferCommit(e, task, files) }
	}
	options.Finished = func(task hooks.LandedTask) { printTask(e, task, len(args) > 1) }
	line, err := p.Landing().Land(ctx, args, options)
	if line == nil {
		return err
	}
	if err == nil {
		err = proposeInstead(ctx, e, p, line, options)
	}
	showErr := e.Show(line, func() {})
	if err != nil {
		return errors.Join(err, showErr)
	}
	return errors.Join(line.Err(), showErr)
}

// proposeInstead offers a pull request for each task whose push was refused, and puts the new outcome in the line.
func proposeInstead(ctx context.Context, e *env.Env, p *hooks.Project, line hooks.LandedLine, options hooks.LandOptions) error {
	options.Via = schema.LandPR
	for i, task := range line {
		if !wantsPullRequest(e, task) {
			continue
		}
		proposed, err := p.Landing().Land(ctx, []string{string(task.Task)}, options)
		if err != nil {
			return err
		}
		line[i] = proposed[0]
	}
	return nil
}

// wantsPullRequest takes --yes for no, since a script that asked for a push has not asked to publish a branch.
func wantsPullRequest(e *env.Env, task hooks.LandedTask) bool {
	if task.Outcome != hooks.LandProtected || !e.CanAsk() || e.Yes {
		return false
	}
	question := fmt.Sprintf("The remote refused the push to %s. Open a pull request for %s?", task.Base, task.Name())
	return e.Confirm(schema.OneLine(question)) == nil
}
