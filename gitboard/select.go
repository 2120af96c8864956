package gitboard

import (
	"iter"
	"slices"
	"strings"

	"kangentic/schema"
)

// Selection is a page of the cards in some columns.
type Selection struct {
	Columns Columns
	// Words must all stand in a task's SearchText.
	Words string
	// Rejects may be nil. It sees only a card's priority, assignee and labels.
	Rejects       func(Card) bool
	Offset, Limit int
}

// Select returns the page and the number of cards on all pages. It decodes only the page.
func (b *Board) Select(s Selection) (page []Card, total int) {
	takesAll := s.Words == "" && s.Rejects == nil
	for _, id := range b.Matching(s) {
		if takesAll && len(page) >= s.Limit {
			return page, b.CountIn(s.Columns...) // counting the rest is quicker than listing it
		}
		total++
		if total > s.Offset && len(page) < s.Limit {
			card, _ := b.Card(id)
			page = append(page, card)
		}
	}
	return page, total
}

// Matching yields the cards on all pages, each with the index of its column in s.Columns. It decodes none.
func (b *Board) Matching(s Selection) iter.Seq2[int, schema.TaskID] {
	return func(yield func(int, schema.TaskID) bool) {
		words := strings.Fields(strings.ToLower(s.Words))
		matching := map[schema.TaskID]bool{}
		if len(words) > 0 {
			for id := range b.Containing(words) {
				matching[id] = true
			}
		}
		for i, column := range s.Columns {
			for id := range b.idsIn(column, s.Rejects) {
				if len(words) > 0 && !matching[id] {
					continue
				}
				if !yield(i, id) {
					return
				}
			}
		}
	}
}

func (b *Board) idsIn(column *Column, rejects func(Card) bool) iter.Seq[schema.TaskID] {
	var positions []Position
	refs := b.refsOf(column)
	for _, ref := range refs {
		positions = slices.AppendSeq(positions, b.Positions(ref, rejects))
	}
	if len(refs) > 1 {
		slices.Sort(positions)
	}
	return func(yield func(schema.TaskID) bool) {
		for _, position := range positions {
			if !yield(position.task()) {
				return
			}
		}
	}
}
