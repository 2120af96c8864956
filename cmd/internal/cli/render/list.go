package render

import (
	"context"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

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
	table := newTaskTable(e)
	rows, err := hooks.ListAs(ctx, p, filter, table.row)
	if err != nil {
		return err
	}
	table.print(rows, ifNone)
	return nil
}

// ListReady is ListTasks for the tasks that can start.
func ListReady(ctx context.Context, e *env.Env, p *hooks.Project, filter hooks.Filter) error {
	const ifNone = "No task is ready to start."
	if e.JSON {
		tasks, err := p.Ready(ctx, filter)
		if err != nil {
			return err
		}
		return ShowTasks(e, tasks, ifNone)
	}
	table := newTaskTable(e)
	rows, err := hooks.ReadyAs(ctx, p, filter, table.row)
	if err != nil {
		return err
	}
	table.print(rows, ifNone)
	return nil
}

// ShowTasks prints a row for each task, or says ifNone.
func ShowTasks(e *env.Env, tasks []hooks.Task, ifNone string) error {
	return e.Show(tasks, func() {
		table := newTaskTable(e)
		rows := make([]taskRow, len(tasks))
		for i := range tasks {
			rows[i] = table.row(&tasks[i])
		}
		table.print(rows, ifNone)
	})
}

// taskTable lays out a list of tasks. Apart from their ids, titles and labels, most tasks look like many others,
// so each look is worded, measured and padded only once.
type taskTable struct {
	env   *env.Env
	paint Painter
	looks map[string]*taskLook
	// key is a buffer for the keys of looks.
	key []byte
}

type taskRow struct {
	shortID, title, labels string
	conflicts              string
	look                   *taskLook
}

// taskLook is the cells between a task's id and its title, and its assignee.
type taskLook struct {
	cells [4]string
	// padded is the cells, once the widths of their columns are known.
	padded   string
	assignee string
}

func newTaskTable(e *env.Env) *taskTable {
	return &taskTable{env: e, paint: NewPainter(e), looks: map[string]*taskLook{}}
}

func (t *taskTable) row(task *hooks.Task) taskRow {
	row := taskRow{shortID: task.ShortID, title: task.Title, labels: gitboard.JoinLabels(task.Labels), look: t.lookOf(task)}
	row.conflicts = task.ConflictNote()
	return row
}

func (t *taskTable) lookOf(task *hooks.Task) *taskLook {
	standing := t.paint.Standing(task)
	badge := joinBadges(t.paint.badges(task), t.paint.facts(task))
	t.key = t.key[:0]
	for _, part := range []string{task.Column, string(task.Priority), standing, badge, task.Assignee} {
		t.addToKey(part)
	}
	if look, known := t.looks[string(t.key)]; known {
		return look
	}
	look := &taskLook{
		cells:    [4]string{schema.OneLine(task.Column), t.paint.priority(task.Priority), standing, badge},
		assignee: task.Assignee,
	}
	t.looks[string(t.key)] = look
	return look
}

func (t *taskTable) addToKey(part string) {
	t.key = append(t.key, part...)
	t.key = append(t.key, 0)
}

func (t *taskTable) print(rows []taskRow, ifNone string) {
	if len(rows) == 0 {
		t.env.Say(ifNone)
		return
	}
	t.padLooks()
	idWidth := 0
	for _, row := range rows {
		idWidth = max(idWidth, len(row.shortID))
	}
	spaces := strings.Repeat(" ", idWidth+columnGap)
	limit := lineLimit(t.env)
	var line []byte
	for _, row := range rows {
		line = append(line[:0], t.paint.Color(Cyan, row.shortID)...)
		line = append(line, spaces[len(row.shortID):]...)
		line = append(line, row.look.padded...)
		line = append(line, schema.OneLine(row.title)...)
		line = append(line, "  "...)
		if row.conflicts != "" {
			line = append(line, t.paint.inTone(hooks.ToneNeedsYou, row.conflicts)...)
			line = append(line, "  "...)
		}
		line = t.appendTags(line, row)
		line = printLine(t.env, line, limit)
	}
}

func (t *taskTable) appendTags(line []byte, row taskRow) []byte {
	if !t.paint.paints() {
		return appendTags(line, row.labels, row.look.assignee) // this spares each row a string
	}
	plain := appendTags(nil, row.labels, row.look.assignee)
	return append(line, t.paint.Faint(string(plain))...)
}

func (t *taskTable) padLooks() {
	widths := make([]int, len(taskLook{}.cells))
	for _, look := range t.looks {
		widen(widths, look.cells[:])
	}
	for _, look := range t.looks {
		look.padded = string(appendPadded(nil, look.cells[:], widths))
	}
}
