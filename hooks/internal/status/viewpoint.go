package status

import (
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Viewpoint says which part of the board someone is looking at.
type Viewpoint struct {
	// Filter's Backlog asks for the backlog beside To Do. Its All and Column are ignored.
	view.Filter
	Words string
	// Rows has the row around which Reach cards each way are read: see Stack.Row.
	Rows  map[schema.ColumnID]int
	Reach int
	// Focus is read with its neighbours, wherever it has gone.
	Focus schema.TaskID
	// Everywhere asks for the sessions of all projects.
	Everywhere bool
}

// Stack is a column with the cards that pass the filter, in order.
type Stack struct {
	gitboard.Column
	IDs []schema.TaskID
	// Total counts the cards that the filter hides too.
	Total int
}

// Row returns its entry in rows, within its cards. With none that is the first, or in Done the latest to arrive.
func (s *Stack) Row(rows map[schema.ColumnID]int) int {
	last := max(len(s.IDs)-1, 0)
	row, set := rows[s.ID]
	if !set && s.Role == schema.RoleDone {
		return last
	}
	return max(min(row, last), 0)
}

func (v Viewpoint) stacks(b *gitboard.Board) []Stack {
	columns := slices.Clone(b.Columns)
	if v.Backlog {
		columns = gitboard.Columns{gitboard.Backlog(), b.Columns[0]}
	}
	columns = slices.DeleteFunc(columns, func(column *gitboard.Column) bool { return view.IsLeftOut(b, column) })
	stacks := make([]Stack, len(columns))
	for i, column := range columns {
		stacks[i] = Stack{Column: *column, Total: b.CountIn(column)}
	}
	selection := gitboard.Selection{Columns: columns, Words: v.Words, Rejects: view.Rejecting(v.Filter)}
	for i, id := range b.Matching(selection) {
		stacks[i].IDs = append(stacks[i].IDs, id)
	}
	return stacks
}

// inReach returns the cards of a stack that are near its row or near the focus, and those for which always is true.
func (v Viewpoint) inReach(b *gitboard.Board, stack *Stack, always func(schema.TaskID) bool) []gitboard.Card {
	centre := stack.Row(v.Rows)
	focus := slices.Index(stack.IDs, v.Focus)
	var cards []gitboard.Card
	for row, id := range stack.IDs {
		nearFocus := focus >= 0 && v.reaches(focus, row)
		if nearFocus || v.reaches(centre, row) || always(id) {
			card, _ := b.Card(id)
			cards = append(cards, card)
		}
	}
	return cards
}

func (v Viewpoint) reaches(from, row int) bool { return row-from <= v.Reach && from-row <= v.Reach }
