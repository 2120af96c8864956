package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// Column is a column with its cards.
type Column struct {
	ID    schema.ColumnID `json:"id"`
	Name  string          `json:"name"`
	Role  schema.Role     `json:"role,omitempty"`
	Color string          `json:"color,omitempty"`
	Ghost bool            `json:"ghost"`
	Tasks []view.Task     `json:"tasks"`
}

// Detail is a task with all that `show` adds.
type Detail struct {
	view.Task
	// Behind counts the commits of the base that the task's worktree lacks.
	Behind        int                  `json:"behind"`
	Attachments   []view.Attachment    `json:"attachments"`
	Comments      []Comment            `json:"comments"`
	Overridden    []view.Override      `json:"overridden"`
	DeleteRequest *local.DeleteRequest `json:"deleteRequest,omitempty"`
	// WaitsFor says what keeps it from starting or moving on.
	WaitsFor []string `json:"waitsFor"`
	// Blockers is After, as tasks.
	Blockers []view.Task `json:"-"`
}

// Comment is a remark on a task.
type Comment struct {
	ID     schema.EventID `json:"-"`
	Author string         `json:"author"`
	Text   string         `json:"text"`
	At     time.Time      `json:"at"`
}

// List returns tasks in the board's order.
func (s *Service) List(ctx context.Context, filter view.Filter) (tasks []view.Task, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		columns, err := view.ColumnsOf(filter, b)
		if err != nil {
			return err
		}
		tasks, err = s.Cards.Present(b, slices.DeleteFunc(b.In(columns...), func(card gitboard.Card) bool { return view.Rejects(filter, card) })...)
		return err
	})
	return tasks, err
}

// Search returns the tasks, Done ones too, whose text or comments hold every word of the query.
func (s *Service) Search(ctx context.Context, query string) (tasks []view.Task, err error) {
	if strings.TrimSpace(query) == "" {
		return nil, errors.New("there is nothing to search for; give a word")
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		tasks, err = s.Cards.Present(b, b.Search(query)...)
		return err
	})
	return tasks, err
}

// Columns returns the columns. A hidden one is left out only while it is empty.
func (s *Service) Columns(ctx context.Context) (columns []Column, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		columns = nil
		for _, c := range b.Columns {
			tasks, err := s.Cards.Present(b, b.In(c)...)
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

// Show returns one task in full.
func (s *Service) Show(ctx context.Context, name string) (Detail, error) {
	var task *gitboard.Task
	detail := Detail{Comments: []Comment{}, Overridden: []view.Override{}}
	err := s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		if task, err = b.Find(name); err != nil {
			return err
		}
		cards := []gitboard.Card{task.Card}
		for _, id := range b.After(task.Card)[task.ID] {
			card, _ := b.Card(id)
			cards = append(cards, card)
		}
		tasks, err := s.Cards.Present(b, cards...)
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
		detail.Overridden = append(detail.Overridden, view.OverrideOf(override))
	}
	if worktree, found, _ := s.Worktrees.Lookup(task.ID); found { // present has reported any error
		if detail.Behind, err = s.Worktrees.Behind(worktree); err != nil {
			s.Notices.Warn(err)
		}
	}
	detail.WaitsFor, err = s.Waits.WaitsFor(ctx, task.Card)
	s.Notices.Warn(err)
	detail.DeleteRequest, err = s.Requests.Of(task.ID)
	s.Notices.Warn(err)
	detail.Attachments, err = s.Cards.AttachmentsOf(ctx, task.Card)
	return detail, err
}

// Ready returns the tasks that can start: in To Do, or in a column that has yet to run them, and waiting for nothing.
func (s *Service) Ready(ctx context.Context, filter view.Filter) (tasks []view.Task, err error) {
	var cards []gitboard.Card
	blockers := map[schema.TaskID][]waits.Blocker{}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		columns, err := view.ColumnsOf(filter, b)
		if err != nil {
			return err
		}
		cards = slices.DeleteFunc(b.In(columns...), func(card gitboard.Card) bool { return view.Rejects(filter, card) || !waits.CanStart(b, card) })
		for _, card := range cards {
			blockers[card.ID] = waits.BlockersOf(b, card)
		}
		return nil
	})
	// Git may have to be asked, so the board's lock is not held.
	cards = slices.DeleteFunc(cards, func(card gitboard.Card) bool {
		unmet, failure := s.Waits.Unmet(ctx, card, blockers[card.ID])
		err = cmp.Or(err, failure)
		return len(unmet) > 0
	})
	if err != nil {
		return nil, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		tasks, err = s.Cards.Present(b, cards...)
		return err
	})
	return tasks, err
}

// ListAs is List for a caller that keeps only a row of each task, which takes a long list half the time.
// The Task that row gets lacks After and may lack Description. Its strings are valid only during that call: copy what must last.
func ListAs[Row any](ctx context.Context, s *Service, filter view.Filter, row func(*view.Task) Row) (rows []Row, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		columns, err := view.ColumnsOf(filter, b)
		if err != nil {
			return err
		}
		count := b.CountIn(columns...)
		fill, err := s.Cards.Presenter(b, count)
		if err != nil {
			return err
		}
		var task view.Task
		rows = make([]Row, 0, count)
		rejects := view.Rejecting(filter)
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
