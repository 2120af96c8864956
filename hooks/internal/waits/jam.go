package waits

import (
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// LacksRoom reports whether a card is heading for a full column.
func LacksRoom(b *gitboard.Board, card gitboard.Card) bool {
	return card.IsHeading() && !card.Deleted && CheckRoom(b, b.Columns.Of(card.Heading), nil) != nil
}

// IsJammed reports whether a card heads for a full column that no card can leave, since each of them is jammed too.
func IsJammed(b *gitboard.Board, card gitboard.Card) bool {
	visited := map[*gitboard.Column]bool{}
	for cards := []gitboard.Card{card}; len(cards) > 0; cards = cards[1:] {
		if !LacksRoom(b, cards[0]) {
			return false
		}
		to := b.Columns.Of(cards[0].Heading)
		if !visited[to] {
			visited[to] = true
			cards = append(cards, b.In(to)...)
		}
	}
	return true
}

// IsInJam reports whether a card is jammed, and takes up a place that others may wait for. Moving it can end the jam.
func IsInJam(b *gitboard.Board, card *gitboard.Card) bool {
	return card.IsHeading() && b.Columns.Of(card.Column).WIPLimit > 0 && IsJammed(b, *card)
}

// Turn is one move of a ring of cards, each of which waits for the place of another.
type Turn struct {
	Card gitboard.Card
	// Limit stands in for the wipLimit of the card's destination.
	Limit int
}

// FindRing returns the moves of one ring among some cards that lack room, in the order in which to make them.
// The first puts one card too many in a column, and the last takes one out of that column again.
func FindRing(b *gitboard.Board, ids []schema.TaskID) []Turn {
	leaving := map[*gitboard.Column][]gitboard.Card{}
	var cards []gitboard.Card
	for _, id := range ids {
		if card, _ := b.Card(id); LacksRoom(b, card) {
			from := b.Columns.Of(card.Column)
			leaving[from] = append(leaving[from], card)
			cards = append(cards, card)
		}
	}
	for _, first := range cards {
		from := b.Columns.Of(first.Column)
		to := b.Columns.Of(first.Heading)
		search := ringSearch{board: b, leaving: leaving, goal: from, visited: map[*gitboard.Column]bool{from: true}}
		others := search.from(to)
		if others == nil {
			continue
		}
		turns := []Turn{{Card: first, Limit: b.CountIn(to) + 1}}
		for _, card := range others {
			turns = append(turns, Turn{Card: card, Limit: b.CountIn(b.Columns.Of(card.Heading))})
		}
		return turns
	}
	return nil
}

// ringSearch looks for cards whose moves lead from column to column, and end in goal.
type ringSearch struct {
	board   *gitboard.Board
	leaving map[*gitboard.Column][]gitboard.Card
	goal    *gitboard.Column
	visited map[*gitboard.Column]bool
}

// from returns such cards, starting with the one that enters goal and ending with the one that leaves column.
func (r ringSearch) from(column *gitboard.Column) []gitboard.Card {
	if r.visited[column] {
		return nil
	}
	r.visited[column] = true
	for _, card := range r.leaving[column] {
		to := r.board.Columns.Of(card.Heading)
		if to == r.goal {
			return []gitboard.Card{card}
		}
		if others := r.from(to); others != nil {
			return append(others, card)
		}
	}
	return nil
}

// DecisionOf returns the event that last decided a move of a task's card, or the zero event.
func DecisionOf(task *gitboard.Task) schema.Event {
	for _, e := range slices.Backward(task.Events) {
		switch e.Kind {
		case schema.RunFinished, schema.Approved, schema.Rejected, schema.Deferred:
			return e
		}
	}
	return schema.Event{}
}
