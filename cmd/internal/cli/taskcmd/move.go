package taskcmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

type moveOptions struct {
	move   hooks.Move
	top    bool
	bottom bool
	before string
	after  string
}

// NewMove returns `move`.
func NewMove(e *env.Env) *cobra.Command {
	opts := &moveOptions{}
	cmd := &cobra.Command{
		Use:     "move TASK [COLUMN]",
		Aliases: []string{"mv"},
		Short:   "Move a card, and start or stop its agent",
		Long: "Move a card to COLUMN, or to the `next` one. A column that runs agents starts or resumes one in the\n" +
			"task's worktree. Done and To Do stop it and remove the worktree, keeping its work.\n" +
			"With no COLUMN, reorder the card.",
		Example: "  kangentic move k3f9 executing\n  kangentic move k3f9 next\n" +
			"  kangentic move k3f9 --before p7d2",
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.Args(complete.Tasks(e), complete.Columns(e, "next")),
		RunE:              e.Writing(opts.run),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.top, "top", false, "put it at the top")
	flags.BoolVar(&opts.bottom, "bottom", false, "put it at the bottom")
	flags.StringVar(&opts.before, "before", "", "put it just above `TASK`")
	flags.StringVar(&opts.after, "after", "", "put it just below `TASK`")
	flags.BoolVar(&opts.move.DryRun, "dry-run", false, "print the steps and do nothing")
	flags.BoolVar(&opts.move.NoSpawn, "no-spawn", false, "start no agent")
	flags.BoolVar(&opts.move.Fresh, "fresh", false, "start over from the base, on a new branch")
	usage.Exclusive(cmd, "top", "bottom", "before", "after")
	complete.Flag(cmd, "before", complete.Tasks(e))
	complete.Flag(cmd, "after", complete.Tasks(e))
	return cmd
}

func (o *moveOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	move := o.move
	move.Task = args[0]
	move.Column = usage.Optional(args, 1)
	move.Other = cmp.Or(o.before, o.after)
	switch {
	case o.top:
		move.Side = gitboard.Top
	case o.bottom:
		move.Side = gitboard.Bottom
	case o.before != "":
		move.Side = gitboard.Before
	case o.after != "":
		move.Side = gitboard.After
	case move.Column == "":
		return usage.Errorf("name a column, or reorder with --top, --bottom, --before or --after")
	}

	moved, err := p.Move(ctx, move)
	if err != nil {
		return err
	}
	if move.DryRun {
		plan := movePlan{Task: moved.Task, Steps: moved.Steps}
		return e.Show(plan, func() { printPlan(e, plan) })
	}
	if move.Side != gitboard.Anywhere && moved.From == moved.Task.Column {
		return render.ShowTask(e, "Reordered", moved.Task)
	}
	return render.ShowMoved(e, moved)
}

type movePlan struct {
	Task  hooks.Task   `json:"task"`
	Steps []hooks.Step `json:"steps"`
}

func printPlan(e *env.Env, plan movePlan) {
	e.Linef("Moving %s would:", render.Name(plan.Task))
	for i, step := range plan.Steps {
		e.Linef("  %d. %s", i+1, step.Description)
		if step.Prompt != "" {
			e.Linef("     with the prompt:")
			e.Block("       ", step.Prompt)
		}
		for _, message := range step.Messages {
			e.Linef("     with the message:")
			e.Block("       ", message)
		}
	}
}
