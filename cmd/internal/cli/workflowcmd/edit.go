package workflowcmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

func addRouteFlags(cmd *cobra.Command, route *gitboard.Route) {
	cmd.Flags().StringVar(&route.Start, "start", "", "its route starts in `COLUMN`")
	cmd.Flags().StringVar(&route.Last, "last", "", "it goes to Done after `COLUMN`")
	cmd.Flags().StringArrayVar(&route.Skip, "skip", nil, "it leaves out `COLUMN`; can be repeated")
}

// editExisting changes the named workflow, and shows it.
func editExisting(ctx context.Context, e *env.Env, p *hooks.Project, name string, edit hooks.WorkflowEdit) error {
	// An edit with no name would create a workflow, so an empty argument is looked up as a blank.
	edit.Workflow = cmp.Or(name, " ")
	return applyEdit(ctx, e, p, edit)
}

func applyEdit(ctx context.Context, e *env.Env, p *hooks.Project, edit hooks.WorkflowEdit) error {
	workflow, err := p.EditWorkflow(ctx, edit)
	if err != nil {
		return err
	}
	return showWorkflow(e, workflow)
}

type createOptions struct {
	brief string
	route gitboard.Route
}

func newCreate(e *env.Env) *cobra.Command {
	opts := &createOptions{}
	cmd := &cobra.Command{
		Use:               "create TITLE [TASK...]",
		Short:             "Make a workflow, of tasks that exist if you name some",
		Example:           `  kangentic workflow create "Login" k3f9 p7d2 -d "Passwords first, then SSO."`,
		Args:              usage.Args(1, usage.Many),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(opts.run),
	}
	addRouteFlags(cmd, &opts.route)
	cmd.Flags().StringVarP(&opts.brief, "description", "d", "", "the `BRIEF` that each task's agent gets")
	return cmd
}

func (o *createOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	edit := hooks.WorkflowEdit{Title: &args[0], Brief: &o.brief}
	for _, task := range args[1:] {
		edit.Tasks = append(edit.Tasks, hooks.MemberEdit{Existing: task, Route: &o.route})
	}
	return applyEdit(ctx, e, p, edit)
}

type addOptions struct {
	title       string
	description string
	after       []string
	route       gitboard.Route
}

func newAdd(e *env.Env) *cobra.Command {
	opts := &addOptions{}
	cmd := &cobra.Command{
		Use:               "add WORKFLOW [TASK]",
		Short:             "Add a task to a workflow: one that exists, or with --title a new one",
		Example:           `  kangentic workflow add login --title "Add SSO" --after k3f9`,
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.Args(),
		PreRunE:           opts.check,
		RunE:              e.Writing(opts.run),
	}
	addRouteFlags(cmd, &opts.route)
	cmd.Flags().StringVarP(&opts.title, "title", "t", "", "the new task's `TITLE`")
	cmd.Flags().StringVarP(&opts.description, "description", "d", "", "the new task's description, as `TEXT`")
	cmd.Flags().StringArrayVar(&opts.after, "after", nil, "it waits for `TASK`; can be repeated")
	return cmd
}

func (o *addOptions) check(_ *cobra.Command, args []string) error {
	hasTask := len(args) == 2
	hasTitle := o.title != ""
	if hasTask == hasTitle {
		return usage.Errorf("name a task, or give --title for a new one")
	}
	return nil
}

func (o *addOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	// The links name the added task by a key. No argument can hold this one, so --after cannot mean it by accident.
	const key = "\x00"
	edit := hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{{
		Key:         key,
		Existing:    usage.Optional(args, 1),
		Title:       o.title,
		Description: o.description,
		Route:       &o.route,
	}}}
	for _, blocker := range o.after {
		edit.Links = append(edit.Links, hooks.WorkflowLink{Blocker: blocker, Blocked: key})
	}
	return editExisting(ctx, e, p, args[0], edit)
}

type routeOptions struct {
	route gitboard.Route
}

func newRoute(e *env.Env) *cobra.Command {
	opts := &routeOptions{}
	cmd := &cobra.Command{
		Use:               "route WORKFLOW TASK",
		Short:             "Set the columns that a task goes through",
		Example:           "  kangentic workflow route login k3f9 --skip Planning",
		Args:              usage.Args(2, 2),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(opts.run),
	}
	addRouteFlags(cmd, &opts.route)
	return cmd
}

func (o *routeOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	member := hooks.MemberEdit{Existing: args[1], Route: &o.route}
	return editExisting(ctx, e, p, args[0], hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{member}})
}

func newLink(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "link WORKFLOW BLOCKER BLOCKED",
		Short:             "Make a task wait for another",
		Example:           "  kangentic workflow link login k3f9 p7d2",
		Args:              usage.Args(3, 3),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runLink),
	}
}

func runLink(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	link := hooks.WorkflowLink{Blocker: args[1], Blocked: args[2]}
	return editExisting(ctx, e, p, args[0], hooks.WorkflowEdit{Links: []hooks.WorkflowLink{link}})
}

func newUnlink(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "unlink WORKFLOW BLOCKER BLOCKED",
		Short:             "Stop a task waiting for another",
		Example:           "  kangentic workflow unlink login k3f9 p7d2",
		Args:              usage.Args(3, 3),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runUnlink),
	}
}

func runUnlink(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	link := hooks.WorkflowLink{Blocker: args[1], Blocked: args[2]}
	return editExisting(ctx, e, p, args[0], hooks.WorkflowEdit{Unlinks: []hooks.WorkflowLink{link}})
}

func newRemove(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "remove WORKFLOW TASK...",
		Short:             "Take tasks out of a workflow",
		Example:           "  kangentic workflow remove login k3f9",
		Args:              usage.Args(2, usage.Many),
		ValidArgsFunction: complete.Args(),
		RunE:              e.Writing(runRemove),
	}
}

func runRemove(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	return editExisting(ctx, e, p, args[0], hooks.WorkflowEdit{Remove: args[1:]})
}
