package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type deleteOptions struct {
	force bool
}

// NewDelete returns `delete`.
func NewDelete(e *env.Env) *cobra.Command {
	opts := &deleteOptions{}
	cmd := &cobra.Command{
		Use:     "delete TASK",
		Aliases: []string{"rm"},
		Short:   "Take a task off the board",
		Long: "Take a task off the board, stop its agent and remove its worktree. Its history, its\n" +
			"uncommitted files and any commits found nowhere else are kept.",
		Example:           "  kangentic delete k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().BoolVar(&opts.force, "force", false, "also delete its branch and uncommitted files, for good")
	return cmd
}

func (o *deleteOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	deleted, err := p.Delete(ctx, args[0], o.force)
	if err != nil {
		return err
	}
	name := render.Name(deleted.Task)
	return e.Show(deleted, func() {
		if deleted.AwaitsApproval {
			e.Linef("Asked to delete %s. It stays until a person runs `kangentic approve %s`.", name, deleted.ShortID)
		} else {
			e.Linef("Deleted %s. `kangentic restore %s` brings it back.", name, deleted.ShortID)
		}
	})
}

// NewRestore returns `restore`.
func NewRestore(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "restore TASK",
		Short:             "Bring back a deleted task",
		Long:              "Bring back a task that was deleted, or that went because a commit removed its change files.",
		Example:           "  kangentic restore k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runRestore),
	}
}

func runRestore(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	task, err := p.Restore(ctx, args[0])
	if err != nil {
		return err
	}
	return render.ShowTask(e, "Restored", task)
}
