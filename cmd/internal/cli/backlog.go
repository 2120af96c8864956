package cli

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) backlogCommand() *cobra.Command {
	cmd := a.backlogListCommand()
	cmd.Use = "backlog"
	cmd.Aliases = nil
	cmd.Short = "Keep ideas that are not on the board yet"
	cmd.Long = "A backlog item is a task in no column. It runs no agent, and `show`, `edit`, `comment` and `search` work on it.\n" +
		"`kangentic move TASK backlog` takes a card off the board."
	list := cmd.RunE
	asGroup(cmd).RunE = list
	add := a.addCommand(hooks.NewTask{Backlog: true})
	add.Short = "Add an item to the backlog"
	add.Long = ""
	add.Example = `  kangentic backlog add "Dark mode" --priority low`
	cmd.AddCommand(a.backlogListCommand(), add, a.promoteCommand(), a.forItems(a.editCommand()), a.forItems(a.deleteCommand()))
	return cmd
}

// forItems makes a command about a task refuse one that is on the board.
func (a *app) forItems(cmd *cobra.Command) *cobra.Command {
	cmd.Short = strings.ToUpper(cmd.Name()[:1]) + cmd.Name()[1:] + " a backlog item"
	cmd.Example = strings.Replace(cmd.Example, "kangentic", "kangentic backlog", 1)
	if cmd.Name() == "edit" {
		cmd.Aliases = []string{"update"}
	}
	cmd.PreRunE = a.opening(false, func(ctx context.Context, p *hooks.Project, args []string) error {
		_, err := p.BacklogItem(ctx, args[0])
		return err
	})
	return cmd
}

func (a *app) backlogListCommand() *cobra.Command {
	filter := hooks.Filter{Backlog: true}
	var labels []string
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the backlog", Args: arguments(0, 0), Example: "  kangentic backlog list --priority high",
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, _ []string) error {
			filter.Labels = convert[schema.Label](labels)
			return a.listTasks(ctx, p, filter, "No backlog items. `kangentic backlog add TITLE` adds one.")
		}),
	}
	cmd.Flags().StringArrayVarP(&labels, "label", "l", nil, "only the items with `LABEL`; can be repeated")
	addPriorityFlag(cmd, &filter.Priority)
	return cmd
}

func (a *app) promoteCommand() *cobra.Command {
	var column string
	cmd := &cobra.Command{
		Use: "promote ITEM...", Short: "Put backlog items on the board", Args: arguments(1, math.MaxInt), Example: "  kangentic backlog promote k3f9",
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			promoted, err := p.Promote(ctx, args, column)
			if err != nil {
				return err
			}
			tasks := make([]hooks.Task, len(promoted))
			for i, moved := range promoted {
				tasks[i] = moved.Task
			}
			return show(a, tasks, func() {
				for _, moved := range promoted {
					a.printMoved(moved)
				}
			})
		}),
	}
	cmd.Flags().StringVarP(&column, "column", "c", "", "put them in `COLUMN` instead of To Do")
	completeFlag(cmd, "column", a.columns())
	return cmd
}
