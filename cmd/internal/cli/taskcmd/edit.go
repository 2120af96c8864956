package taskcmd

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/editor"
	"kangentic/hooks"
	"kangentic/schema"
)

type editOptions struct {
	// cmd tells a flag that was left out from one that was given as empty.
	cmd *cobra.Command

	edit         hooks.Edit
	title        string
	description  input.Description
	assignee     string
	base         schema.Branch
	landed       bool
	priority     schema.Priority
	pins         input.Pins
	addLabels    []string
	removeLabels []string
}

// NewEdit returns `edit`.
func NewEdit(e *env.Env) *cobra.Command {
	opts := &editOptions{}
	cmd := &cobra.Command{
		Use:   "edit TASK",
		Short: "Change a task",
		Long: "Change the fields that the flags name. " +
			"With no flag, edit the task as Markdown in $VISUAL or $EDITOR.",
		Example:           "  kangentic edit k3f9 --priority high --add-label backend",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	opts.cmd = cmd
	opts.pins.AddTo(cmd)
	opts.description.AddTo(cmd)
	input.AddPriority(cmd, &opts.priority)
	flags := cmd.Flags()
	flags.StringVarP(&opts.title, "title", "t", "", "the new `TITLE`")
	flags.StringVar(&opts.assignee, "assignee", "", "assign it to `NAME`; empty for nobody")
	flags.StringVar((*string)(&opts.base), "base", "", "make `BRANCH` its base; empty for the default")
	flags.BoolVar(&opts.landed, "landed", false, "say that its work has landed, or with =false that it has not")
	flags.StringArrayVar(&opts.addLabels, "add-label", nil, "add a `LABEL`")
	flags.StringArrayVar(&opts.removeLabels, "remove-label", nil, "remove a `LABEL`")
	flags.StringArrayVar(&opts.edit.AddAfter, "after", nil, "make it wait for `TASK`")
	flags.StringArrayVar(&opts.edit.RemoveAfter, "remove-after", nil, "stop it waiting for `TASK`")
	flags.StringArrayVar(&opts.edit.Attach, "attach", nil, "attach `FILE`")
	flags.StringArrayVar(&opts.edit.Detach, "detach", nil, "remove the attachment called `NAME`")
	complete.Flag(cmd, "after", complete.Tasks(e))
	complete.Flag(cmd, "remove-after", complete.Tasks(e))
	return cmd
}

func (o *editOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if !o.anyFlagGiven() {
		return runEditor(ctx, e, p, args[0])
	}
	edit, err := o.editFromFlags(e)
	if err != nil {
		return err
	}
	task, changed, err := p.Edit(ctx, args[0], edit)
	if err != nil {
		return err
	}
	return showEdited(e, task, changed)
}

// anyFlagGiven does not count the global flags.
func (o *editOptions) anyFlagGiven() bool {
	given := false
	o.cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			given = true
		}
	})
	return given
}

func (o *editOptions) editFromFlags(e *env.Env) (hooks.Edit, error) {
	description, err := o.description.Read(e)
	if err != nil {
		return hooks.Edit{}, err
	}
	flags := o.cmd.Flags()
	edit := o.edit
	if flags.Changed("title") {
		edit.Title = &o.title
	}
	if flags.Changed("description") || flags.Changed("file") {
		edit.Description = &description
	}
	if flags.Changed("assignee") {
		edit.Assignee = &o.assignee
	}
	if flags.Changed("priority") {
		edit.Priority = &o.priority
	}
	if flags.Changed("base") {
		edit.Base = &o.base
	}
	if flags.Changed("landed") {
		edit.Landed = &o.landed
	}
	edit.Pins = o.pins.Given()
	edit.AddLabels = input.Labels(o.addLabels)
	edit.RemoveLabels = input.Labels(o.removeLabels)
	return edit, nil
}

func runEditor(ctx context.Context, e *env.Env, p *hooks.Project, name string) error {
	if editor.Command() == "" && !e.StdinIsTerminal {
		return usage.Errorf("say what to change with a flag, or set EDITOR")
	}
	task, changed, err := editor.Editor{Stdin: e.Stdin, Screen: e.Stderr}.Edit(ctx, p, name)
	if err != nil {
		return err
	}
	return showEdited(e, task, changed)
}

func showEdited(e *env.Env, task hooks.Task, changed bool) error {
	if !changed {
		return render.ShowTask(e, "Nothing changed in", task)
	}
	return render.ShowTask(e, "Edited", task)
}
