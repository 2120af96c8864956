package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) workflowCommand() *cobra.Command {
	cmd := asGroup(&cobra.Command{
		Use: "workflow", Short: "Run tasks that wait for each other",
		Long:    "A workflow starts each of its tasks once those that it waits for are done and merged, and moves it along its route.",
		Example: "  kangentic workflow create Login\n  kangentic workflow add login --title \"Add the schema\"\n  kangentic workflow start login",
	})
	cmd.AddCommand(a.workflowListCommand(), a.workflowShowCommand(), a.workflowCreateCommand(), a.workflowAddCommand(),
		a.workflowVerb("route WORKFLOW TASK", "Set the columns that a task goes through", "login k3f9 --skip Planning", 2, 2, routeEdit),
		a.workflowVerb("link WORKFLOW BLOCKER BLOCKED", "Make a task wait for another", "login k3f9 p7d2", 3, 3, editing(func(args []string) hooks.WorkflowEdit {
			return hooks.WorkflowEdit{Links: []hooks.WorkflowLink{{Blocker: args[1], Blocked: args[2]}}}
		})),
		a.workflowVerb("unlink WORKFLOW BLOCKER BLOCKED", "Stop a task waiting for another", "login k3f9 p7d2", 3, 3, editing(func(args []string) hooks.WorkflowEdit {
			return hooks.WorkflowEdit{Unlinks: []hooks.WorkflowLink{{Blocker: args[1], Blocked: args[2]}}}
		})),
		a.workflowVerb("remove WORKFLOW TASK...", "Take tasks out of a workflow", "login k3f9", 2, math.MaxInt, editing(func(args []string) hooks.WorkflowEdit {
			return hooks.WorkflowEdit{Remove: args[1:]}
		})),
		a.workflowVerb("start WORKFLOW", "Start a workflow in this clone", "login", 1, 1, acting((*hooks.Project).StartWorkflow)),
		a.workflowVerb("pause WORKFLOW", "Suspend its agents, and start no more", "login", 1, 1, acting((*hooks.Project).PauseWorkflow)),
		a.workflowVerb("resume WORKFLOW", "Go on with a paused workflow, in this clone", "login", 1, 1, acting((*hooks.Project).StartWorkflow)),
		a.workflowDeleteCommand())
	return cmd
}

// workflowAction adds its flags to a command, and returns what that does.
type workflowAction func(*cobra.Command) func(context.Context, *hooks.Project, []string) (hooks.Workflow, error)

func acting(act func(*hooks.Project, context.Context, string) (hooks.Workflow, error)) workflowAction {
	return func(*cobra.Command) func(context.Context, *hooks.Project, []string) (hooks.Workflow, error) {
		return func(ctx context.Context, p *hooks.Project, args []string) (hooks.Workflow, error) {
			return act(p, ctx, args[0])
		}
	}
}

func editing(editOf func(args []string) hooks.WorkflowEdit) workflowAction {
	return func(*cobra.Command) func(context.Context, *hooks.Project, []string) (hooks.Workflow, error) {
		return func(ctx context.Context, p *hooks.Project, args []string) (hooks.Workflow, error) {
			edit := editOf(args)
			if edit.Title == nil {
				edit.Workflow = cmp.Or(args[0], " ")
			}
			return p.EditWorkflow(ctx, edit)
		}
	}
}

// workflowVerb is a command that ends by showing the workflow.
func (a *app) workflowVerb(use, short, example string, least, most int, action workflowAction) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: arguments(least, most), ValidArgsFunction: completing()}
	act := action(cmd)
	cmd.Example = "  kangentic workflow " + cmd.Name() + " " + example
	cmd.RunE = a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
		workflow, err := act(ctx, p, args)
		if err != nil {
			return err
		}
		return show(a, workflow, func() { a.printWorkflow(workflow) })
	})
	return cmd
}

func routeFlags(cmd *cobra.Command) *gitboard.Route {
	route := &gitboard.Route{}
	cmd.Flags().StringVar(&route.Start, "start", "", "its route starts in `COLUMN`")
	cmd.Flags().StringVar(&route.Last, "last", "", "it goes to Done after `COLUMN`")
	cmd.Flags().StringArrayVar(&route.Skip, "skip", nil, "it leaves out `COLUMN`; can be repeated")
	return route
}

func routeEdit(cmd *cobra.Command) func(context.Context, *hooks.Project, []string) (hooks.Workflow, error) {
	route := routeFlags(cmd)
	return editing(func(args []string) hooks.WorkflowEdit {
		return hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{{Existing: args[1], Route: route}}}
	})(cmd)
}

func (a *app) workflowCreateCommand() *cobra.Command {
	var brief string
	var route *gitboard.Route
	cmd := a.workflowVerb("create TITLE [TASK...]", "Make a workflow, of tasks that exist if you name some", `"Login" k3f9 p7d2 -d "Passwords first, then SSO."`,
		1, math.MaxInt, editing(func(args []string) hooks.WorkflowEdit {
			edit := hooks.WorkflowEdit{Title: &args[0], Brief: &brief}
			for _, task := range args[1:] {
				edit.Tasks = append(edit.Tasks, hooks.MemberEdit{Existing: task, Route: route})
			}
			return edit
		}))
	route = routeFlags(cmd)
	cmd.Flags().StringVarP(&brief, "description", "d", "", "the `BRIEF` that each task's agent gets")
	return cmd
}

func (a *app) workflowAddCommand() *cobra.Command {
	member := hooks.MemberEdit{Key: "\x00"}
	var after []string
	cmd := a.workflowVerb("add WORKFLOW [TASK]", "Add a task to a workflow: one that exists, or with --title a new one", `login --title "Add SSO" --after k3f9`,
		1, 2, editing(func(args []string) hooks.WorkflowEdit {
			member.Existing = append(args, "")[1]
			edit := hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{member}}
			for _, blocker := range after {
				edit.Links = append(edit.Links, hooks.WorkflowLink{Blocker: blocker, Blocked: member.Key})
			}
			return edit
		}))
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if (len(args) == 2) == (member.Title != "") {
			return usagef("name a task, or give --title for a new one")
		}
		return nil
	}
	member.Route = routeFlags(cmd)
	cmd.Flags().StringVarP(&member.Title, "title", "t", "", "the new task's `TITLE`")
	cmd.Flags().StringVarP(&member.Description, "description", "d", "", "the new task's description, as `TEXT`")
	cmd.Flags().StringArrayVar(&after, "after", nil, "it waits for `TASK`; can be repeated")
	return cmd
}

func (a *app) workflowDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete WORKFLOW", Short: "Delete a workflow, and keep its tasks", Args: arguments(1, 1), Example: "  kangentic workflow delete login",
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			workflow, err := p.DeleteWorkflow(ctx, args[0])
			if err != nil {
				return err
			}
			return show(a, workflow, func() {
				a.linef("Deleted the workflow %q. Its %s stay where they are.", workflow.Title, gitboard.Count(len(workflow.Tasks), "task"))
			})
		}),
	}
}

func (a *app) workflowListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the workflows", Args: arguments(0, 0), Example: "  kangentic workflow list",
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, _ []string) error {
			workflows, err := p.Workflows(ctx)
			if err != nil {
				return err
			}
			return show(a, workflows, func() {
				if len(workflows) == 0 {
					a.notice("No workflows. `kangentic workflow create TITLE` makes one.")
				}
				var rows [][]string
				for _, w := range workflows {
					rows = append(rows, []string{w.ShortID, string(w.State), gitboard.Count(len(w.Tasks), "task"), schema.OneLine(w.Title)})
				}
				a.table(rows)
			})
		}),
	}
}

func (a *app) workflowShowCommand() *cobra.Command {
	var mermaid bool
	cmd := &cobra.Command{
		Use: "show WORKFLOW", Short: "Show a workflow as a graph", Args: arguments(1, 1), Example: "  kangentic workflow show login --mermaid",
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			workflow, err := p.Workflow(ctx, args[0])
			if err != nil {
				return err
			}
			return show(a, workflow, func() {
				if mermaid {
					fmt.Fprint(a.out, workflow.Mermaid())
				} else {
					a.printWorkflow(workflow)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print it as a Mermaid flowchart")
	return cmd
}

// printWorkflow indents each task by the length of the chain that leads to it.
func (a *app) printWorkflow(w hooks.Workflow) {
	state := string(w.State)
	if w.State == hooks.WorkflowRunning && !w.Local {
		state += ", but not from this clone"
	}
	a.linef("%s %s (%s)", w.ShortID, w.Title, state)
	paint := newPainter()
	depths := map[schema.TaskID]int{}
	for _, task := range w.Tasks {
		var after []string
		for _, id := range task.After {
			name := string(id)
			if at := slices.IndexFunc(w.Tasks, func(m hooks.Member) bool { return m.ID == id }); at >= 0 {
				name = w.Tasks[at].ShortID
				depths[task.ID] = max(depths[task.ID], depths[id]+1)
			}
			after = append(after, name)
		}
		indent := strings.Repeat("   ", min(depths[task.ID], 8))
		lead := "● "
		line := fmt.Sprintf("%s [%s]", nameOf(task.Task), task.Column)
		if len(after) > 0 {
			lead = "└▶ "
			line = line + " after " + strings.Join(after, ", ")
		}
		fmt.Fprintln(a.out, strings.TrimRight(indent+lead+schema.OneLine(line)+" "+paint.standing(&task.Task), " "))
		a.linef("%s    route: %s", indent, strings.Join(task.Route, " → "))
		for _, what := range task.WaitsFor {
			a.linef("%s    waits for %s", indent, what)
		}
	}
}
