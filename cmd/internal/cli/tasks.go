package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// nameOf is how a one-line result refers to a task.
func nameOf(task hooks.Task) string {
	if task.Title == "" { // its card has left the board
		return task.ShortID
	}
	return fmt.Sprintf("%s %q", task.ShortID, gitboard.Excerpt(task.Title))
}

func (a *app) addCommand(task hooks.NewTask) *cobra.Command {
	var text description
	var labels []string
	var pins func() schema.Pins
	cmd := &cobra.Command{
		Use: "add TITLE", Short: "Add a task", Args: arguments(1, 1), ValidArgsFunction: completing(),
		Long:    "Add a task to the bottom of To Do, or of another column. In a column that runs agents, one starts.",
		Example: `  kangentic add "Fix the WebSocket race" -d "Two clients corrupt the session map." --label bug`,
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) (err error) {
			task.Title = args[0]
			task.Labels = convert[schema.Label](labels)
			task.Pins = pins()
			if task.Description, err = text.read(); err != nil {
				return err
			}
			added, err := p.Add(ctx, task)
			if err != nil {
				return err
			}
			return a.showMoved(added)
		}),
	}
	text.addTo(cmd)
	pins = pinFlags(cmd)
	addPriorityFlag(cmd, &task.Priority)
	flags := cmd.Flags()
	flags.StringArrayVarP(&labels, "label", "l", nil, "add a `LABEL`; can be repeated")
	flags.StringVar(&task.Assignee, "assignee", "", "assign it to `NAME`")
	flags.StringArrayVar(&task.After, "after", nil, "it waits for `TASK`; can be repeated")
	flags.StringArrayVar(&task.Attach, "attach", nil, "attach `FILE`; can be repeated")
	if !task.Backlog {
		flags.StringVarP(&task.Column, "column", "c", "", "put it in `COLUMN`")
		flags.BoolVar(&task.NoSpawn, "no-spawn", false, "start no agent")
		completeFlag(cmd, "column", a.columns())
	}
	completeFlag(cmd, "after", a.tasks())
	return cmd
}

func (a *app) commentCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use: "comment TASK TEXT", Short: "Comment on a task", Args: arguments(1, 2), ValidArgsFunction: completing(a.tasks()),
		Example: `  kangentic comment k3f9 "Only under load."`,
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			text, err := textOrFile(args, file)
			if err != nil {
				return err
			}
			task, err := p.Comment(ctx, args[0], text)
			return a.showTask("Commented on", task, err)
		}),
	}
	cmd.Flags().StringVarP(&file, "file", "F", "", "read the comment from `FILE`; - is standard input")
	return cmd
}

// showTask prints the outcome of a command that gives back one task.
func (a *app) showTask(done string, task hooks.Task, err error) error {
	if err != nil {
		return err
	}
	return show(a, task, func() { a.linef("%s %s.", done, nameOf(task)) })
}

func (a *app) deleteCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "delete TASK", Aliases: []string{"rm"}, Short: "Take a task off the board", Args: arguments(1, 1),
		Long: "Take a task off the board, stop its agent and remove its worktree. Its history, its\n" +
			"uncommitted files and any commits found nowhere else are kept.",
		Example: "  kangentic delete k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			task, err := p.Delete(ctx, args[0], force)
			if err != nil {
				return err
			}
			return show(a, task, func() {
				if task.AwaitsApproval {
					a.linef("Asked to delete %s. It stays until a person runs `kangentic approve %s`.", nameOf(task.Task), task.ShortID)
				} else {
					a.linef("Deleted %s. `kangentic restore %s` brings it back.", nameOf(task.Task), task.ShortID)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "also delete its branch and uncommitted files, for good")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restore TASK", Short: "Bring back a deleted task", Args: arguments(1, 1), ValidArgsFunction: completing(),
		Example: "  kangentic restore k3f9",
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			task, err := p.Restore(ctx, args[0])
			return a.showTask("Restored", task, err)
		}),
	}
}

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo", Short: "Take back your last change to a task", Args: arguments(0, 0),
		Long:    "Take back your last change in this clone, with new events. Run it again to go further back.",
		Example: "  kangentic undo",
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, _ []string) error {
			undone, err := p.Undo(ctx)
			if err != nil {
				return err
			}
			return show(a, undone, func() {
				a.linef("Took back:")
				a.listChanges(undone)
			})
		}),
	}
}
