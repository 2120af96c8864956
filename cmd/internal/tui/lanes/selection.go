package lanes

import (
	"kangentic/hooks"
	"kangentic/schema"
)

// ToggleMark marks the cursor's card as one of several to act on, or takes its mark away.
func (c *Cursor) ToggleMark() {
	card := c.Card()
	switch {
	case card == nil:
	case c.IsMarked(card.ID):
		delete(c.marked, card.ID)
	default:
		c.marked[card.ID] = card
	}
}

// IsMarked reports whether a card has a mark.
func (c *Cursor) IsMarked(id schema.TaskID) bool { return c.marked[id] != nil }

// CountMarked returns how many cards have a mark.
func (c *Cursor) CountMarked() int { return len(c.marked) }

// ClearMarks takes every mark away.
func (c *Cursor) ClearMarks() { clear(c.marked) }

// Marked returns the cards that have a mark, lane by lane.
func (c *Cursor) Marked() []*hooks.Card {
	if len(c.marked) == 0 {
		return nil
	}
	var cards []*hooks.Card
	for i := range c.lanes {
		for _, id := range c.lanes[i].IDs {
			if card := c.marked[id]; card != nil {
				cards = append(cards, card)
			}
		}
	}
	return cards
}

// Chosen returns the cards that a key acts on: those that have a mark, or else the cursor's.
func (c *Cursor) Chosen() []*hooks.Card {
	if card := c.Card(); card != nil && len(c.marked) == 0 {
		return []*hooks.Card{card}
	}
	return c.Marked()
}

// refreshMarks drops the marks of cards that have gone or are filtered out, so that no key acts on what cannot be seen.
func (c *Cursor) refreshMarks() {
	cards := c.Marked()
	clear(c.marked)
	for _, card := range cards {
		c.marked[card.ID] = card
		if latest := c.overview.Cards[card.ID]; latest != nil {
			c.marked[card.ID] = latest
		}
	}
}
