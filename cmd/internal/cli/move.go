package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) moveCommand() *cobra.Command {
	var move hooks.Move
	var top, bottom bool
	var before, after string
	cmd := &cobra.Command{
		Use: "move TASK [COLUMN]", Aliases: []string{"mv"}, Short: "Move a card, and start or stop its agent", Args: arguments(1, 2),
		Long: "Move a card to COLUMN, or to the `next` one. A column that runs agents starts or resumes one in the\n" +
			"task's worktree. Done and To Do stop it and remove the worktree, keeping its work.\n" +
			"With no COLUMN, reorder the card.",
		Example:           "  kangentic move k3f9 executing\n  kangentic move k3f9 next\n  kangentic move k3f9 --before p7d2",
		ValidArgsFunction: completing(a.tasks(), a.columns("next")),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			move.Task = args[0]
			move.Column = append(args, "")[1]
			move.Other = cmp.Or(before, after)
			switch {
			case top:
				move.Side = gitboard.Top
			case bottom:
				move.Side = gitboard.Bottom
			case before != "":
				move.Side = gitboard.Before
			case after != "":
				move.Side = gitboard.After
			case move.Column == "":
				return usagef("name a column, or reorder with --top, --bottom, --before or --after")
			}
			moved, err := p.Move(ctx, move)
			switch {
			case err != nil:
				return err
			case move.DryRun:
				return a.showPlan(moved)
			case move.Side != gitboard.Anywhere && moved.From == moved.Task.Column:
				return a.showTask("Reordered", moved.Task, nil)
			}
			return a.showMoved(moved)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&top, "top", false, "put it at the top")
	flags.BoolVar(&bottom, "bottom", false, "put it at the bottom")
	flags.StringVar(&before, "before", "", "put it just above `TASK`")
	flags.StringVar(&after, "after", "", "put it just below `TASK`")
	flags.BoolVar(&move.DryRun, "dry-run", false, "print the steps and do nothing")
	flags.BoolVar(&move.NoSpawn, "no-spawn", false, "start no agent")
	flags.BoolVar(&move.Fresh, "fresh", false, "start over from the base, on a new branch")
	cmd.MarkFlagsMutuallyExclusive("top", "bottom", "before", "after")
	completeFlag(cmd, "before", a.tasks())
	completeFlag(cmd, "after", a.tasks())
	return cmd
}

func (a *app) showPlan(moved hooks.Moved) error {
	plan := struct {
		Task  hooks.Task   `json:"task"`
		Steps []hooks.Step `json:"steps"`
	}{moved.Task, moved.Steps}
	return show(a, plan, func() {
		a.linef("Moving %s would:", nameOf(moved.Task))
		for i, step := range moved.Steps {
			a.linef("  %d. %s", i+1, step.Description)
			if step.Prompt != "" {
				a.linef("     with the prompt:")
				a.block("       ", step.Prompt)
			}
			for _, message := range step.Messages {
				a.linef("     with the message:")
				a.block("       ", message)
			}
		}
	})
}

// showMoved prints the outcome of add, move, spawn and resume.
func (a *app) showMoved(moved hooks.Moved) error {
	return show(a, moved.Task, func() { a.printMoved(moved) })
}

func (a *app) printMoved(moved hooks.Moved) {
	task := moved.Task
	launch := moved.Started
	switch {
	case moved.From == "":
		a.linef("Added %s to %s.", nameOf(task), task.Column)
	case moved.From != task.Column:
		a.linef("Moved %s from %s to %s.", nameOf(task), moved.From, task.Column)
	case launch == nil && task.HeadingFor != "":
		a.linef("%s waits in %s to move to %s.", nameOf(task), task.Column, task.HeadingFor)
	case launch == nil && task.Session != nil:
		a.linef("%s is already in %s, and its %s session is %s.", nameOf(task), task.Column, task.Session.Agent, task.Session.State)
	case launch == nil:
		a.linef("%s is already in %s.", nameOf(task), task.Column)
	}
	if launch == nil {
		return
	}
	verb := "Started"
	if launch.Resume != "" {
		verb = "Resumed"
	}
	if task.Session != nil && task.Session.State == schema.SessionQueued {
		verb = "Queued"
		defer a.noticef("It starts by itself when there is room: %s.", task.Session.Reason)
	}
	a.linef("%s %s in %s", verb, launch.Agent, task.Worktree)
	a.noticef("Follow it with `kangentic attach %s`, `peek %[1]s` or `wait %[1]s`.", task.ShortID)
}
