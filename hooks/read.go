package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Filter narrows a list of tasks. The zero Filter takes all but those in Done.
type Filter struct {
	All      bool
	Column   string
	Backlog  bool           // instead of any column
	Labels   []schema.Label // every one of them
	Priority schema.Priority
	Assignee string
}

func (f Filter) rejects(card gitboard.Card) bool {
	return f.Priority != "" && card.Priority != f.Priority ||
		f.Assignee != "" && !strings.EqualFold(card.Assignee, f.Assignee) ||
		slices.ContainsFunc(f.Labels, func(label schema.Label) bool { return !card.HasLabel(label) })
}

// rejecting is nil for a filter that looks only at the column.
func (f Filter) rejecting() func(gitboard.Card) bool {
	if f.Priority == "" && f.Assignee == "" && len(f.Labels) == 0 {
		return nil
	}
	return f.rejects
}

func (f Filter) columns(b *gitboard.Board) (gitboard.Columns, error) {
	switch {
	case f.Backlog:
		return gitboard.Columns{gitboard.Backlog()}, nil
	case f.Column != "":
		column, err := b.Columns.FindOrBacklog(f.Column)
		return gitboard.Columns{column}, err
	case f.All:
		return b.Columns, nil
	}
	return b.Columns[:len(b.Columns)-1], nil
}

// List returns tasks in the board's order.
func (p *Project) List(ctx context.Context, filter Filter) (tasks []Task, err error) {
	err = p.view(ctx, func(b *gitboard.Board) (err error) {
		columns, err := filter.columns(b)
		if err != nil {
			return err
		}
		tasks, err = p.present(b, slices.DeleteFunc(b.In(columns...), filter.rejects)...)
		return err
	})
	return tasks, err
}

// ListAs is List for a caller that keeps only a row of each task, which takes a long list half the time.
// The Task that row gets lacks After and may lack Description. Its strings are valid only during that call: copy what must last.
func ListAs[Row any](ctx context.Context, p *Project, filter Filter, row func(*Task) Row) (rows []Row, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		columns, err := filter.columns(b)
		if err != nil {
			return err
		}
		count := b.CountIn(columns...)
		fill, err := p.presenter(b, count)
		if err != nil {
			return err
		}
		var task Task
		rows = make([]Row, 0, count)
		rejects := filter.rejecting()
		for _, column := range columns {
			for card := range b.OutlinesIn(column) {
				if rejects == nil || !rejects(*card) {
					fill(&task, card)
					rows = append(rows, row(&task))
				}
			}
		}
		return nil
	})
	return rows, err
}

// Search returns the tasks, Done ones too, whose text or comments hold every word of the query.
func (p *Project) Search(ctx context.Context, query string) (tasks []Task, err error) {
	if strings.TrimSpace(query) == "" {
		return nil, errors.New("there is nothing to search for; give a word")
	}
	err = p.view(ctx, func(b *gitboard.Board) (err error) {
		tasks, err = p.present(b, b.Search(query)...)
		return err
	})
	return tasks, err
}

// Column is a column with its cards.
type Column struct {
	ID    schema.ColumnID `json:"id"`
	Name  string          `json:"name"`
	Role  schema.Role     `json:"role,omitempty"`
	Color string          `json:"color,omitempty"`
	Ghost bool            `json:"ghost"`
	Tasks []Task          `json:"tasks"`
}

// Board returns the columns. A hidden one is left out only while it is empty.
func (p *Project) Board(ctx context.Context) (columns []Column, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		columns = nil
		for _, c := range b.Columns {
			tasks, err := p.present(b, b.In(c)...)
			if err != nil {
				return err
			}
			if !c.Archived || c.Role != "" || len(tasks) > 0 {
				columns = append(columns, Column{ID: c.ID, Name: c.Name, Role: c.Role, Color: c.Color, Ghost: c.Ghost, Tasks: tasks})
			}
		}
		return nil
	})
	return columns, err
}

// Detail is a task with all that `show` adds.
type Detail struct {
	Task
	// Behind counts the commits of the base that the task's worktree lacks.
	Behind        int            `json:"behind"`
	Attachments   []Attachment   `json:"attachments"`
	Comments      []Comment      `json:"comments"`
	Overridden    []Override     `json:"overridden"`
	DeleteRequest *DeleteRequest `json:"deleteRequest,omitempty"`
	// WaitsFor says what keeps it from starting or moving on.
	WaitsFor []string `json:"waitsFor"`
	// Blockers is After, as tasks.
	Blockers []Task `json:"-"`
}

// Attachment is a task's file. Path is empty if its content has not arrived.
type Attachment struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Comment is a remark on a task.
type Comment struct {
	ID     schema.EventID `json:"-"`
	Author string         `json:"author"`
	Text   string         `json:"text"`
	At     time.Time      `json:"at"`
}

// Override is a value that someone replaced without having seen it.
type Override struct {
	Field        gitboard.Field `json:"field"`
	Value        string         `json:"value"`
	By           schema.Person  `json:"by"`
	At           time.Time      `json:"at"`
	OverriddenBy schema.Person  `json:"overriddenBy"`
}

func overrideOf(o gitboard.Override) Override {
	return Override{Field: o.Field, Value: o.Value, By: o.By, At: o.At, OverriddenBy: o.WinnerBy}
}

// Show returns one task in full.
func (p *Project) Show(ctx context.Context, name string) (Detail, error) {
	var task *gitboard.Task
	detail := Detail{Comments: []Comment{}, Overridden: []Override{}}
	err := p.view(ctx, func(b *gitboard.Board) (err error) {
		if task, err = b.Find(name); err != nil {
			return err
		}
		cards := []gitboard.Card{task.Card}
		for _, id := range b.After(task.Card)[task.ID] {
			card, _ := b.Card(id)
			cards = append(cards, card)
		}
		tasks, err := p.present(b, cards...)
		if err == nil {
			detail.Task = tasks[0]
			detail.Blockers = tasks[1:]
		}
		return err
	})
	if err != nil {
		return detail, err
	}
	for _, comment := range task.Comments {
		detail.Comments = append(detail.Comments, Comment{ID: comment.ID, Author: comment.Author, Text: comment.Text, At: comment.At})
	}
	for _, override := range task.Overrides {
		detail.Overridden = append(detail.Overridden, overrideOf(override))
	}
	if worktree, found, _ := p.worktrees.Lookup(task.ID); found { // present has reported any error
		if detail.Behind, err = p.worktrees.Behind(worktree); err != nil {
			p.notify("warning: " + err.Error())
		}
	}
	detail.WaitsFor, err = p.waitsFor(ctx, task.Card)
	p.warn(err)
	detail.DeleteRequest, err = p.deleteRequest(task.ID)
	p.warn(err)
	detail.Attachments, err = p.attachmentsOf(ctx, task.Card)
	return detail, err
}

func (p *Project) attachmentsOf(ctx context.Context, card gitboard.Card) ([]Attachment, error) {
	attachments := []Attachment{}
	for _, attachment := range card.Attachments {
		path, err := p.store.AttachmentFile(ctx, attachment)
		if errors.Is(err, store.ErrAttachmentMissing) {
			p.notify("warning: " + err.Error())
			path = ""
		} else if err != nil {
			return nil, err
		}
		attachments = append(attachments, Attachment{Name: attachment.Name, Path: path})
	}
	return attachments, nil
}

// changedTask is task for the end of a command, whose failure must not read as a reason to give the command again.
func (p *Project) changedTask(ctx context.Context, id schema.TaskID) (Task, error) {
	task, err := p.task(context.WithoutCancel(ctx), id)
	if err != nil {
		err = fmt.Errorf("the change was recorded, so do not repeat it, but the board cannot be read: %w", err)
	}
	return task, err
}

// task returns a task as the board now has it, even a deleted one. Of one that left with a branch or a revert,
// only the id and what this clone has are known.
func (p *Project) task(ctx context.Context, id schema.TaskID) (task Task, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		card, known := b.Card(id)
		if !known {
			card = gitboard.Card{ID: id, Priority: schema.PriorityNone}
		}
		tasks, err := p.present(b, card)
		if err == nil {
			task = tasks[0]
		}
		return err
	})
	return task, err
}
