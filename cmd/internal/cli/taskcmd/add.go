// Package taskcmd holds the commands that add, show, change and move tasks, on the board and in the backlog.
package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type addOptions struct {
	task        hooks.NewTask
	description input.Description
	pins        input.Pins
	labels      []string
}

// NewAdd returns `add`.
func NewAdd(e *env.Env) *cobra.Command {
	opts := &addOptions{}
	cmd := &cobra.Command{
		Use:     "add TITLE",
		Short:   "Add a task",
		Long:    "Add a task to the bottom of To Do, or of another column. In a column that runs agents, one starts.",
		Example: `  kangentic add "Fix the WebSocket race" -d "Two clients corrupt the session map." --label bug`,

		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(opts.run),
	}
	opts.addTaskFlags(e, cmd)
	cmd.Flags().StringVarP(&opts.task.Column, "column", "c", "", "put it in `COLUMN`")
	cmd.Flags().BoolVar(&opts.task.NoSpawn, "no-spawn", false, "start no agent")
	complete.Flag(cmd, "column", complete.Columns(e))
	return cmd
}

// addTaskFlags declares the flags that a backlog item has too.
func (o *addOptions) addTaskFlags(e *env.Env, cmd *cobra.Command) {
	o.description.AddTo(cmd)
	o.pins.AddTo(cmd)
	input.AddPriority(cmd, &o.task.Priority)
	flags := cmd.Flags()
	flags.StringArrayVarP(&o.labels, "label", "l", nil, "add a `LABEL`; can be repeated")
	flags.StringVar(&o.task.Assignee, "assignee", "", "assign it to `NAME`")
	flags.StringVar((*string)(&o.task.Base), "base", "", "start its work from `BRANCH`, and merge it into that")
	flags.StringArrayVar(&o.task.After, "after", nil, "it waits for `TASK`; can be repeated")
	flags.StringArrayVar(&o.task.Attach, "attach", nil, "attach `FILE`; can be repeated")
	complete.Flag(cmd, "after", complete.Tasks(e))
}

func (o *addOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	description, err := o.description.Read(e)
	if err != nil {
		return err
	}
	task := o.task
	task.Title = args[0]
	task.BaseMustExist = true
	task.Description = description
	task.Labels = input.Labels(o.labels)
	task.Pins = o.pins.Given()
	added, err := p.Add(ctx, task)
	if err != nil {
		return err
	}
	return render.ShowMoved(e, added)
}
