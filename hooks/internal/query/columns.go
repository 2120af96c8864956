package query

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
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

// Columns returns the columns. A hidden one is left out only while it is empty.
func (s *Service) Columns(ctx context.Context) ([]Column, error) {
	var columns []Column
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		columns = nil
		for _, c := range b.Columns {
			if view.IsLeftOut(b, c) {
				continue
			}
			tasks, err := s.Cards.Present(b, b.In(c)...)
			if err != nil {
				return err
			}
			columns = append(columns, Column{
				ID:    c.ID,
				Name:  c.Name,
				Role:  c.Role,
				Color: c.Color,
				Ghost: c.Ghost,
				Tasks: tasks,
			})
		}
		return nil
	})
	return columns, err
}

// Summary is the board in numbers.
type Summary struct {
	Columns []ColumnCount
	Backlog int
	// Sessions counts this clone's live sessions by state.
	Sessions map[schema.SessionState]int
}

// ColumnCount is a column with the number of its cards.
type ColumnCount struct {
	Column schema.Column
	Ghost  bool
	Tasks  int
}

// Summary counts cards and sessions, and reads no card.
func (s *Service) Summary(ctx context.Context) (Summary, error) {
	live, err := s.Cards.LiveSessions()
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Sessions: map[schema.SessionState]int{}}
	for _, record := range live {
		summary.Sessions[record.State]++
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		summary.Backlog = b.CountIn(gitboard.Backlog())
		summary.Columns = make([]ColumnCount, len(b.Columns))
		for i, column := range b.Columns {
			summary.Columns[i] = ColumnCount{Column: column.Column, Ghost: column.Ghost, Tasks: b.CountIn(column)}
		}
		return nil
	})
	return summary, err
}
