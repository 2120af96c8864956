package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kangentic/cmd/internal/editor"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) editCommand() *cobra.Command {
	var edit hooks.Edit
	var text description
	var title, assignee string
	var priority schema.Priority
	var addLabels, removeLabels []string
	cmd := &cobra.Command{
		Use: "edit TASK", Short: "Change a task", Args: arguments(1, 1), ValidArgsFunction: completing(a.tasks()),
		Long:    "Change the fields that the flags name. With no flag, edit the task as Markdown in $VISUAL or $EDITOR.",
		Example: "  kangentic edit k3f9 --priority high --add-label backend",
	}
	flags := cmd.Flags()
	pins := pinFlags(cmd)
	cmd.RunE = a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
		anyFlag := false
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { anyFlag = anyFlag || flag.Changed })
		if !anyFlag && editor.Command() == "" && !isTerminal(os.Stdin) {
			return usagef("say what to change with a flag, or set EDITOR")
		} else if !anyFlag {
			return a.showEdited(editor.Edit(ctx, p, args[0]))
		}
		body, err := text.read()
		if err != nil {
			return err
		}
		edit.Title = when(flags.Changed("title"), title)
		edit.Assignee = when(flags.Changed("assignee"), assignee)
		edit.Description = when(flags.Changed("description") || flags.Changed("file"), body)
		edit.Priority = when(flags.Changed("priority"), priority)
		edit.Pins = pins()
		edit.AddLabels = convert[schema.Label](addLabels)
		edit.RemoveLabels = convert[schema.Label](removeLabels)
		return a.showEdited(p.Edit(ctx, args[0], edit))
	})
	text.addTo(cmd)
	addPriorityFlag(cmd, &priority)
	flags.StringVarP(&title, "title", "t", "", "the new `TITLE`")
	flags.StringVar(&assignee, "assignee", "", "assign it to `NAME`; empty for nobody")
	flags.StringArrayVar(&addLabels, "add-label", nil, "add a `LABEL`")
	flags.StringArrayVar(&removeLabels, "remove-label", nil, "remove a `LABEL`")
	flags.StringArrayVar(&edit.AddAfter, "after", nil, "make it wait for `TASK`")
	flags.StringArrayVar(&edit.RemoveAfter, "remove-after", nil, "stop it waiting for `TASK`")
	flags.StringArrayVar(&edit.Attach, "attach", nil, "attach `FILE`")
	flags.StringArrayVar(&edit.Detach, "detach", nil, "remove the attachment called `NAME`")
	completeFlag(cmd, "after", a.tasks())
	completeFlag(cmd, "remove-after", a.tasks())
	return cmd
}

func when[T any](given bool, value T) *T {
	if !given {
		return nil
	}
	return &value
}

func (a *app) showEdited(task hooks.Task, changed bool, err error) error {
	if !changed {
		return a.showTask("Nothing changed in", task, err)
	}
	return a.showTask("Edited", task, err)
}
