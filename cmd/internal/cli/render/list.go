package render

import (
	"context"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

const taskCells = 6

// ListTasks prints the tasks that a filter selects, or says ifNone.
func ListTasks(ctx context.Context, e *env.Env, p *hooks.Project, filter hooks.Filter, ifNone string) error {
	if e.JSON {
		tasks, err := p.List(ctx, filter)
		if err != nil {
			return err
		}
		return ShowTasks(e, tasks, ifNone)
	}
	// Keeping only a row of each task is much faster on a large board.
	rows, err := hooks.ListAs(ctx, p, filter, NewPainter(e).taskRow)
	if err != nil {
		return err
	}
	taskTable(e, rows, ifNone)
	return nil
}

// ShowTasks prints a row for each task, or says ifNone.
func ShowTasks(e *env.Env, tasks []hooks.Task, ifNone string) error {
	return e.Show(tasks, func() {
		paint := NewPainter(e)
		rows := make([]row, len(tasks))
		for i := range tasks {
			rows[i] = paint.taskRow(&tasks[i])
		}
		taskTable(e, rows, ifNone)
	})
}

func taskTable(e *env.Env, rows []row, ifNone string) {
	if len(rows) == 0 {
		e.Say(ifNone)
		return
	}
	align(e, rows, taskCells)
}

func (p Painter) taskRow(task *hooks.Task) row {
	leading := [taskCells - 1]string{
		p.Color(Cyan, task.ShortID),
		schema.OneLine(task.Column),
		p.priority(task.Priority),
		p.Standing(task),
		p.Badge(task.PullRequestStatus),
	}
	line := make([]byte, 0, 256) // on the stack, so that a row takes one allocation
	for _, cell := range leading {
		line = append(line, cell...)
		line = append(line, cellEnd)
	}
	line = append(line, schema.OneLine(task.Title)...)
	line = append(line, "  "...)
	if !p.paints() {
		return row(appendTags(line, task))
	}
	return row(append(line, p.Faint(tags(task))...))
}
