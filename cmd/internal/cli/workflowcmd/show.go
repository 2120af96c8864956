package workflowcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func newList(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the workflows",
		Example: "  kangentic workflow list",
		Args:    usage.Args(0, 0),
		RunE:    e.Reading(runList),
	}
}

func runList(ctx context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	workflows, err := p.Workflows(ctx)
	if err != nil {
		return err
	}
	return e.Show(workflows, func() { printList(e, workflows) })
}

func printList(e *env.Env, workflows []hooks.Workflow) {
	if len(workflows) == 0 {
		e.Say("No workflows. `kangentic workflow create TITLE` makes one.")
	}
	var rows [][]string
	for _, workflow := range workflows {
		tasks := gitboard.Count(len(workflow.Tasks), "task")
		rows = append(rows, render.OneLineEach(workflow.ShortID, string(workflow.State), tasks, workflow.Title))
	}
	render.Table(e, rows)
}

type showOptions struct {
	mermaid bool
}

func newShow(e *env.Env) *cobra.Command {
	opts := &showOptions{}
	cmd := &cobra.Command{
		Use:     "show WORKFLOW",
		Short:   "Show a workflow as a graph",
		Example: "  kangentic workflow show login --mermaid",
		Args:    usage.Args(1, 1),
		RunE:    e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.mermaid, "mermaid", false, "print it as a Mermaid flowchart")
	return cmd
}

func (o *showOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	workflow, err := p.Workflow(ctx, args[0])
	if err != nil {
		return err
	}
	if o.mermaid {
		return e.Show(workflow, func() { fmt.Fprint(e.Out, workflow.Mermaid()) })
	}
	return showWorkflow(e, workflow)
}

func showWorkflow(e *env.Env, workflow hooks.Workflow) error {
	return e.Show(workflow, func() { printGraph(e, workflow) })
}

// printGraph indents each task by the length of the chain that leads to it.
func printGraph(e *env.Env, workflow hooks.Workflow) {
	state := string(workflow.State)
	if workflow.State == hooks.WorkflowRunning && !workflow.Local {
		state += ", but this clone does not start its tasks"
	}
	e.Linef("%s %s (%s)", workflow.ShortID, workflow.Title, state)

	shortIDs := map[schema.TaskID]string{}
	for _, task := range workflow.Tasks {
		shortIDs[task.ID] = task.ShortID
	}
	depths := map[schema.TaskID]int{}
	for _, task := range workflow.Tasks {
		var blockers []string
		for _, id := range task.After {
			shortID, isMember := shortIDs[id]
			if !isMember {
				blockers = append(blockers, string(id))
				continue
			}
			blockers = append(blockers, shortID)
			depths[task.ID] = max(depths[task.ID], depths[id]+1)
		}
		printMember(e, task, depths[task.ID], blockers)
	}
}

func printMember(e *env.Env, task hooks.Member, depth int, blockers []string) {
	const deepest = 8
	indent := strings.Repeat("   ", min(depth, deepest))
	bullet := "● "
	line := fmt.Sprintf("%s [%s]", render.Name(task.Task), task.Column)
	if len(blockers) > 0 {
		bullet = "└▶ "
		line += " after " + strings.Join(blockers, ", ")
	}
	standing := render.NewPainter(e).Standing(&task.Task)
	fmt.Fprintln(e.Out, strings.TrimRight(indent+bullet+schema.OneLine(line)+" "+standing, " "))
	e.Linef("%s    route: %s", indent, strings.Join(task.Route, " → "))
	for _, what := range task.WaitsFor {
		e.Linef("%s    waits for %s", indent, what)
	}
}
