package gitboard

import "kangentic/schema"

// blockedIndex is an Index that keeps a list of its blocked tasks. Index itself was released, and gains no method.
type blockedIndex interface {
	BlockedTasks() []schema.TaskID
}

// IsBlocked reports whether the card needs a retry.
func (c *Card) IsBlocked() bool { return c.Run.State == Blocked && !c.IsWorkflow() }

// BlockedCards returns the cards that need a retry, in whatever column they are.
func BlockedCards(b *Board) []Card {
	index, keepsList := b.Index.(blockedIndex)
	if !keepsList {
		return filter(b.In(b.Columns...), func(card Card) bool { return card.IsBlocked() })
	}
	var cards []Card
	for _, id := range index.BlockedTasks() {
		card, _ := b.Card(id)
		cards = append(cards, card)
	}
	return cards
}
