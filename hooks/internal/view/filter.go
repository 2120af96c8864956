package view

import (
	"slices"
	"strings"

	"kangentic/gitboard"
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

// Rejects reports whether a filter leaves a card out, whatever its column.
func Rejects(f Filter, card gitboard.Card) bool {
	return f.Priority != "" && card.Priority != f.Priority ||
		f.Assignee != "" && !strings.EqualFold(card.Assignee, f.Assignee) ||
		slices.ContainsFunc(f.Labels, func(label schema.Label) bool { return !card.HasLabel(label) })
}

// Rejecting is nil for a filter that looks only at the column.
func Rejecting(f Filter) func(gitboard.Card) bool {
	if f.Priority == "" && f.Assignee == "" && len(f.Labels) == 0 {
		return nil
	}
	return func(card gitboard.Card) bool { return Rejects(f, card) }
}

// ColumnsOf returns the columns that a filter takes.
func ColumnsOf(f Filter, b *gitboard.Board) (gitboard.Columns, error) {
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
