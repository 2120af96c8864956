package exchange

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// link is a task to wait for, with the source's name for it.
type link struct {
	id   schema.TaskID
	name string
}

// linksOf returns what each new task waits for. No task on the board waits for a new one, so one walk over the new
// ones finds every cycle, however long their chains are.
func linksOf(
	board *gitboard.Board, fresh []*task, boardIDs idMap, warn warnings,
) (map[schema.TaskID][]schema.TaskID, error) {
	w := linkWalk{
		board:    board,
		boardIDs: boardIDs,
		warnings: warn,
		fresh:    map[schema.TaskID]*task{},
		visited:  map[*task]bool{},
		onPath:   map[*task]bool{},
		links:    map[schema.TaskID][]schema.TaskID{},
	}
	for _, t := range fresh {
		w.fresh[t.ID] = t
	}
	for _, t := range fresh {
		if err := w.visit(t); err != nil {
			return nil, err
		}
	}
	return w.links, nil
}

// linkWalk follows the links of the new tasks, depth first.
type linkWalk struct {
	board    *gitboard.Board
	boardIDs idMap
	warnings warnings
	fresh    map[schema.TaskID]*task

	visited map[*task]bool
	// path is the chain of tasks that leads to the one being visited, and onPath is the same as a set.
	path   []*task
	onPath map[*task]bool
	links  map[schema.TaskID][]schema.TaskID
}

func (w *linkWalk) visit(t *task) error {
	if w.visited[t] {
		return nil
	}
	w.visited[t] = true
	w.onPath[t] = true
	w.path = append(w.path, t)
	for _, l := range t.links {
		if err := w.follow(t, l); err != nil {
			return err
		}
	}
	w.onPath[t] = false
	w.path = w.path[:len(w.path)-1]
	return nil
}

// follow keeps a link of t, unless it leads nowhere or closes a cycle.
func (w *linkWalk) follow(t *task, l link) error {
	id, inBatch := w.boardIDs[l.id]
	if !inBatch {
		if w.board.Task(l.id) == nil {
			return w.rejectDangling(t, l)
		}
		id = l.id
	}
	other := w.fresh[l.id]
	if w.onPath[other] {
		return w.rejectCycle(t, other)
	}
	w.links[t.ID] = append(w.links[t.ID], id)
	if other == nil {
		return nil
	}
	return w.visit(other)
}

// rejectDangling only warns if the source allows such a link.
func (w *linkWalk) rejectDangling(t *task, l link) error {
	if !t.lenient {
		return fmt.Errorf("%s: it waits for %q, which is no task in the import or on the board; correct or remove that",
			t.where, l.name)
	}
	w.warnings.add("a dependency on a task that is neither in the import nor on the board is left out",
		t.where+" waits for "+l.name)
	return nil
}

// rejectCycle only warns if the source allows such a link.
func (w *linkWalk) rejectCycle(t, start *task) error {
	cycle := describeCycle(w.path[slices.Index(w.path, start):])
	if !t.lenient {
		return fmt.Errorf("%s: that makes a cycle (%s); remove one of those links", t.where, cycle)
	}
	w.warnings.add("the last dependency of a cycle is left out", cycle)
	return nil
}

func describeCycle(cycle []*task) string {
	var titles []string
	for _, t := range append(slices.Clip(cycle), cycle[0]) {
		titles = append(titles, fmt.Sprintf("%q", t.Title))
	}
	if len(titles) > 6 {
		titles = slices.Replace(titles, 3, len(titles)-2, "…")
	}
	return strings.Join(titles, " waits for ")
}
