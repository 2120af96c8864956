package cli

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) listCommand() *cobra.Command {
	var filter hooks.Filter
	var labels []string
	var ready bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the tasks that are not done", Args: arguments(0, 0),
		Example: "  kangentic list --label bug --all", ValidArgsFunction: completing(),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, _ []string) error {
			filter.Labels = convert[schema.Label](labels)
			if ready {
				tasks, err := p.Ready(ctx, filter)
				return a.showTasks(tasks, err, "No task is ready to start.")
			}
			return a.listTasks(ctx, p, filter, "No tasks. `kangentic add TITLE` adds one, and `list --all` includes Done.")
		}),
	}
	flags := cmd.Flags()
	flags.BoolVarP(&filter.All, "all", "a", false, "include Done")
	flags.BoolVar(&ready, "ready", false, "only the tasks that can start: nothing that they wait for is unfinished or unmerged")
	flags.StringVarP(&filter.Column, "column", "c", "", "only the tasks in `COLUMN`")
	flags.StringArrayVarP(&labels, "label", "l", nil, "only the tasks with `LABEL`; can be repeated")
	flags.StringVar(&filter.Assignee, "assignee", "", "only the tasks assigned to `NAME`")
	addPriorityFlag(cmd, &filter.Priority)
	completeFlag(cmd, "column", a.columns())
	return cmd
}

func (a *app) searchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "search TEXT", Short: "Find tasks by their text", Args: arguments(1, math.MaxInt), ValidArgsFunction: completing(),
		Long:    "List the tasks, done ones too, whose title, description, labels, assignee or comments hold every word, in any letter case.",
		Example: "  kangentic search websocket race",
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			tasks, err := p.Search(ctx, strings.Join(args, " "))
			return a.showTasks(tasks, err, "No task matches.")
		}),
	}
}

func (a *app) listTasks(ctx context.Context, p *hooks.Project, filter hooks.Filter, ifNone string) error {
	if a.json {
		tasks, err := p.List(ctx, filter)
		return a.showTasks(tasks, err, ifNone)
	}
	rows, err := hooks.ListAs(ctx, p, filter, newPainter().taskRow)
	if err == nil {
		a.taskTable(rows, ifNone)
	}
	return err
}

func (a *app) showTasks(tasks []hooks.Task, err error, ifNone string) error {
	if err != nil {
		return err
	}
	return show(a, tasks, func() {
		paint := newPainter()
		rows := make([]row, len(tasks))
		for i := range tasks {
			rows[i] = paint.taskRow(&tasks[i])
		}
		a.taskTable(rows, ifNone)
	})
}

func (a *app) taskTable(rows []row, ifNone string) {
	a.align(rows, taskCells)
	if len(rows) == 0 {
		a.notice(ifNone)
	}
}

const taskCells = 6

func (p painter) taskRow(task *hooks.Task) row {
	line := make([]byte, 0, 256) // on the stack, so that a row takes one allocation
	for _, cell := range [taskCells - 1]string{
		p.color(cyan, task.ShortID), schema.OneLine(task.Column), p.priority(task.Priority), p.standing(task), p.badge(task.PullRequestStatus),
	} {
		line = append(append(line, cell...), cellEnd)
	}
	line = append(append(line, schema.OneLine(task.Title)...), "  "...)
	if !p.paints() {
		return row(appendTags(line, task))
	}
	return row(append(line, p.faint(tagsOf(task))...))
}

// tagsOf is a task's labels and assignee.
func tagsOf(task *hooks.Task) string { return string(appendTags(nil, task)) }

func appendTags(line []byte, task *hooks.Task) []byte {
	labels := schema.OneLine(gitboard.JoinLabels(task.Labels))
	if labels != "" {
		line = append(append(append(line, '['), labels...), ']')
	}
	if assignee := schema.OneLine(strings.TrimPrefix(task.Assignee, "@")); assignee != "" {
		if labels != "" {
			line = append(line, ' ')
		}
		line = append(append(line, '@'), assignee...)
	}
	return line
}

func (p painter) priority(priority schema.Priority) string {
	switch priority {
	case schema.PriorityNone:
		return ""
	case schema.PriorityUrgent:
		return p.color(red, string(priority))
	case schema.PriorityHigh:
		return p.color(yellow, string(priority))
	}
	return string(priority)
}

// standing is a card's stage in a pipeline, unless its session's state says more.
func (p painter) standing(task *hooks.Task) string {
	stage := string(task.Stage)
	switch {
	case task.Stage == "", task.Stage == hooks.InRun && task.Session != nil && task.Session.State.Live():
		return p.state(task.Session)
	case task.Stage == hooks.IsBlocked:
		return p.color(red, stage)
	case task.Stage == hooks.AtGate:
		return p.color(yellow, stage)
	default:
		return p.faint(stage)
	}
}

func (p painter) state(session *hooks.Session) string {
	if session == nil {
		return ""
	}
	state := schema.OneLine(string(session.State))
	switch session.State {
	case schema.SessionRunning, schema.SessionStarting:
		return p.color(green, state)
	case schema.SessionWaiting, schema.SessionIdle:
		return p.color(yellow, state)
	case schema.SessionFailed:
		return p.color(red, state)
	default:
		return p.faint(state)
	}
}
