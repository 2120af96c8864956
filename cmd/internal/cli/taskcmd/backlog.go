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
	"kangentic/schema"
)

// NewBacklog returns `backlog`, which lists when it stands alone, and the commands below it.
func NewBacklog(e *env.Env) *cobra.Command {
	opts := &backlogListOptions{}
	cmd := usage.Group(&cobra.Command{
		Use:   "backlog",
		Short: "Keep ideas that are not on the board yet",
		Long: "A backlog item is a task in no column. " +
			"It runs no agent, and `show`, `edit`, `comment` and `search` work on it.\n" +
			"`kangentic move TASK backlog` takes a card off the board.",
		Example: "  kangentic backlog list --priority high",
	})
	cmd.RunE = e.Reading(opts.run)
	opts.addFlags(cmd)
	cmd.AddCommand(newBacklogList(e), newBacklogAdd(e), newPromote(e), newBacklogEdit(e), newBacklogDelete(e))
	return cmd
}

type backlogListOptions struct {
	labels   []string
	priority schema.Priority
}

func newBacklogList(e *env.Env) *cobra.Command {
	opts := &backlogListOptions{}
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the backlog",
		Example: "  kangentic backlog list --priority high",
		Args:    usage.Args(0, 0),
		RunE:    e.Reading(opts.run),
	}
	opts.addFlags(cmd)
	return cmd
}

func (o *backlogListOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&o.labels, "label", "l", nil, "only the items with `LABEL`; can be repeated")
	input.AddPriority(cmd, &o.priority)
}

func (o *backlogListOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	filter := hooks.Filter{Backlog: true, Labels: input.Labels(o.labels), Priority: o.priority}
	return render.ListTasks(ctx, e, p, filter, "No backlog items. `kangentic backlog add TITLE` adds one.")
}

func newBacklogAdd(e *env.Env) *cobra.Command {
	opts := &addOptions{task: hooks.NewTask{Backlog: true}}
	cmd := &cobra.Command{
		Use:               "add TITLE",
		Short:             "Add an item to the backlog",
		Example:           `  kangentic backlog add "Dark mode" --priority low`,
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(opts.run),
	}
	opts.addTaskFlags(e, cmd)
	return cmd
}

func newBacklogEdit(e *env.Env) *cobra.Command {
	cmd := NewEdit(e)
	cmd.Aliases = []string{"update"}
	cmd.Short = "Edit a backlog item"
	cmd.Example = "  kangentic backlog edit k3f9 --priority high --add-label backend"
	cmd.PreRunE = e.Opening(requireBacklogItem)
	return cmd
}

func newBacklogDelete(e *env.Env) *cobra.Command {
	cmd := NewDelete(e)
	cmd.Short = "Delete a backlog item"
	cmd.Example = "  kangentic backlog delete k3f9"
	cmd.PreRunE = e.Opening(requireBacklogItem)
	return cmd
}

// requireBacklogItem refuses a task that is on the board.
func requireBacklogItem(ctx context.Context, _ *env.Env, p *hooks.Project, args []string) error {
	_, err := p.BacklogItem(ctx, args[0])
	return err
}

type promoteOptions struct {
	column string
}

func newPromote(e *env.Env) *cobra.Command {
	opts := &promoteOptions{}
	cmd := &cobra.Command{
		Use:     "promote ITEM...",
		Short:   "Put backlog items on the board",
		Example: "  kangentic backlog promote k3f9",
		Args:    usage.Args(1, usage.Many),
		RunE:    e.Writing(opts.run),
	}
	cmd.Flags().StringVarP(&opts.column, "column", "c", "", "put them in `COLUMN` instead of To Do")
	complete.Flag(cmd, "column", complete.Columns(e))
	return cmd
}

func (o *promoteOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	promoted, err := p.Promote(ctx, args, o.column)
	if err != nil {
		return err
	}
	tasks := make([]hooks.Task, len(promoted))
	for i, moved := range promoted {
		tasks[i] = moved.Task
	}
	return e.Show(tasks, func() {
		for _, moved := range promoted {
			render.Moved(e, moved)
		}
	})
}
