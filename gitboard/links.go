package gitboard

import (
	"cmp"
	"slices"
	"time"

	"kangentic/schema"
)

// Link adds or removes "this task waits for After".
type Link struct {
	After   schema.TaskID
	Removed bool
	At      time.Time
	Event   schema.EventID
}

// graph says which tasks each task waits for.
type graph map[schema.TaskID][]schema.TaskID

// pathTo returns a chain of links from one task to another, both included, or nil.
func (g graph) pathTo(from, to schema.TaskID) []schema.TaskID {
	seen := map[schema.TaskID]bool{}
	var search func(schema.TaskID) []schema.TaskID
	search = func(id schema.TaskID) []schema.TaskID {
		if id == to {
			return []schema.TaskID{id}
		}
		if seen[id] {
			return nil
		}
		seen[id] = true
		for _, next := range g[id] {
			if rest := search(next); rest != nil {
				return append(rest, id)
			}
		}
		return nil
	}
	path := search(from)
	slices.Reverse(path)
	return path
}

type ownedLink struct {
	Link
	task schema.TaskID
}

// linkHistory holds every link change that can bear on some tasks. A cycle
// through a task runs only through tasks that it has ever reached, so the rest
// of the board is never read.
type linkHistory struct {
	changes []ownedLink
	// everCyclic is false when no order of the changes could close a cycle.
	everCyclic bool
	onBoard    map[schema.TaskID]bool
}

func readLinkHistory(lookup func(schema.TaskID) (Card, bool), roots ...Card) linkHistory {
	history := linkHistory{onBoard: map[schema.TaskID]bool{}}
	onPath := map[schema.TaskID]bool{} // false once visited and left
	var visit func(Card)
	visit = func(card Card) {
		onPath[card.ID] = true
		history.onBoard[card.ID] = !card.Deleted
		for _, link := range card.Links {
			history.changes = append(history.changes, ownedLink{Link: link, task: card.ID})
			if open, visited := onPath[link.After]; visited {
				history.everCyclic = history.everCyclic || open
			} else if next, known := lookup(link.After); known {
				visit(next)
			}
		}
		onPath[card.ID] = false
	}
	for i := range roots {
		if _, visited := onPath[roots[i].ID]; len(roots[i].Links) > 0 && !visited {
			visit(roots[i])
		}
	}
	slices.SortFunc(history.changes, func(a, b ownedLink) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Event, b.Event), cmp.Compare(a.task, b.task))
	})
	return history
}

// replay leaves out each link that would close a cycle. Two clones can each add
// one half of a cycle, and no guard sees both.
func (h linkHistory) replay() graph {
	g := graph{}
	for _, change := range h.changes {
		at := slices.Index(g[change.task], change.After)
		switch {
		case change.Removed && at >= 0:
			g[change.task] = slices.Delete(g[change.task], at, at+1)
		case !change.Removed && at < 0:
			closesCycle := h.everCyclic && g.pathTo(change.After, change.task) != nil
			if !closesCycle {
				g[change.task] = append(g[change.task], change.After)
			}
		}
	}
	return g
}

// After returns, for each of the cards, the tasks on the board that it waits for.
func (b *Board) After(cards ...Card) map[schema.TaskID][]schema.TaskID {
	// In a long list most link targets are at hand.
	atHand := map[schema.TaskID]*Card{}
	for i := range cards {
		for _, link := range cards[i].Links {
			atHand[link.After] = nil
		}
	}
	for i := range cards {
		if _, wanted := atHand[cards[i].ID]; wanted {
			atHand[cards[i].ID] = &cards[i]
		}
	}
	lookup := func(id schema.TaskID) (Card, bool) {
		if card := atHand[id]; card != nil {
			return *card, true
		}
		return b.Card(id)
	}
	history := readLinkHistory(lookup, cards...)
	g := history.replay()
	for id, after := range g {
		g[id] = slices.DeleteFunc(after, func(other schema.TaskID) bool { return !history.onBoard[other] })
	}
	return g
}
