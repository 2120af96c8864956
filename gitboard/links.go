package gitboard

import (
	"cmp"
	"maps"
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
	tasks   map[schema.TaskID]*linkedTask
}

// linkedTask is a task that a linkHistory has reached.
type linkedTask struct {
	links   []Link
	deleted bool
	// ring is the same for tasks that have ever reached each other. Only a link within a ring can close a cycle.
	ring int
	// open is true until the task's ring is complete.
	open bool
	// after is what the task waits for. Board.After fills it in.
	after []schema.TaskID
}

// readLinkHistory follows the links of the roots. It finds the rings as Tarjan's algorithm does.
func readLinkHistory(lookup func(schema.TaskID) (Card, bool), roots ...Card) linkHistory {
	history := linkHistory{tasks: map[schema.TaskID]*linkedTask{}}
	var open []*linkedTask
	var visit func(*Card)
	visit = func(card *Card) {
		number := len(history.tasks)
		task := &linkedTask{links: card.Links, deleted: card.Deleted, ring: number, open: true}
		history.tasks[card.ID] = task
		openBefore := len(open)
		open = append(open, task)
		for _, link := range card.Links {
			history.changes = append(history.changes, ownedLink{Link: link, task: card.ID})
			if history.tasks[link.After] == nil {
				if next, known := lookup(link.After); known {
					visit(&next)
				}
			}
			if next := history.tasks[link.After]; next != nil && next.open {
				task.ring = min(task.ring, next.ring)
			}
		}
		if task.ring != number {
			return
		}
		for _, member := range open[openBefore:] {
			member.ring = number
			member.open = false
		}
		open = open[:openBefore]
	}
	for i := range roots {
		if len(roots[i].Links) > 0 && history.tasks[roots[i].ID] == nil {
			visit(&roots[i])
		}
	}
	slices.SortFunc(history.changes, func(a, b ownedLink) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Event, b.Event), cmp.Compare(a.task, b.task))
	})
	return history
}

func (h linkHistory) staysInRing(link ownedLink) bool {
	other := h.tasks[link.After]
	return other != nil && other.ring == h.tasks[link.task].ring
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
			closesCycle := h.staysInRing(change) && g.pathTo(change.After, change.task) != nil
			if !closesCycle {
				g[change.task] = append(g[change.task], change.After)
			}
		}
	}
	return g
}

// After returns, for each of the cards, the tasks on the board that it waits for.
// The board remembers the links that it has followed, so asking about each card of a chain walks the chain once.
func (b *Board) After(cards ...Card) map[schema.TaskID][]schema.TaskID {
	if b.linked == nil || !b.linked.agreesWith(cards) {
		b.linked = linkMemory{}
	}
	b.linked.follow(b.Index, cards)
	after := map[schema.TaskID][]schema.TaskID{}
	for i := range cards {
		if len(cards[i].Links) > 0 {
			after[cards[i].ID] = slices.Clone(b.linked[cards[i].ID].after)
		}
	}
	return after
}

// linkMemory holds the tasks whose links have been followed.
type linkMemory map[schema.TaskID]*linkedTask

// agreesWith is false if a card's links are not those that were followed, as a draft's card may have others.
func (m linkMemory) agreesWith(cards []Card) bool {
	for i := range cards {
		if known := m[cards[i].ID]; known != nil && !slices.Equal(known.links, cards[i].Links) {
			return false
		}
	}
	return true
}

// follow adds the cards, and all that they reach. It stops at a task that is there already:
// all that such a task reaches is there too, so no cycle runs through both it and a new one.
func (m linkMemory) follow(index Index, cards []Card) {
	var roots []Card
	// In a long list most link targets are at hand.
	atHand := map[schema.TaskID]*Card{}
	for i := range cards {
		if len(cards[i].Links) == 0 || m[cards[i].ID] != nil {
			continue
		}
		roots = append(roots, cards[i])
		for _, link := range cards[i].Links {
			atHand[link.After] = nil
		}
	}
	if len(roots) == 0 {
		return
	}
	for i := range cards {
		if _, wanted := atHand[cards[i].ID]; wanted {
			atHand[cards[i].ID] = &cards[i]
		}
	}
	lookupNew := func(id schema.TaskID) (Card, bool) {
		if m[id] != nil {
			return Card{}, false
		}
		if card := atHand[id]; card != nil {
			return *card, true
		}
		return index.Card(id)
	}
	history := readLinkHistory(lookupNew, roots...)
	maps.Copy(m, history.tasks)
	isGone := func(id schema.TaskID) bool { return m[id] == nil || m[id].deleted }
	for id, after := range history.replay() {
		m[id].after = slices.DeleteFunc(after, isGone)
	}
}
