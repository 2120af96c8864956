package exchange

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/schema"
)

// link is a task to wait for, with the source's name for it.
type link struct {
	id   schema.TaskID
	name string
}

// links returns what each new task waits for. No task on the board waits for a new one, so
// one walk over the new ones finds every cycle, however long their chains are.
func (im *importer) links(fresh []*task) (map[schema.TaskID][]schema.TaskID, error) {
	byID := map[schema.TaskID]*task{}
	for _, t := range fresh {
		byID[t.ID] = t
	}
	links := map[schema.TaskID][]schema.TaskID{}
	onPath := map[*task]bool{} // false once visited and left
	var path []*task
	var visit func(*task) error
	visit = func(t *task) error {
		if _, visited := onPath[t]; visited {
			return nil
		}
		onPath[t] = true
		path = append(path, t)
		for _, l := range t.links {
			id, other := l.id, byID[l.id]
			if known, inBatch := im.ids[id]; inBatch {
				id = known
			} else if im.Task(id) == nil && t.lenient {
				im.doubts.add("a dependency on a task that is neither in the import nor on the board is left out", t.where+" waits for "+l.name)
				continue
			} else if im.Task(id) == nil {
				return fmt.Errorf("%s: it waits for %q, which is no task in the import or on the board; correct or remove that", t.where, l.name)
			}
			if onPath[other] {
				cycle := describeCycle(path[slices.Index(path, other):])
				if !t.lenient {
					return fmt.Errorf("%s: that makes a cycle (%s); remove one of those links", t.where, cycle)
				}
				im.doubts.add("the last dependency of a cycle is left out", cycle)
				continue
			}
			links[t.ID] = append(links[t.ID], id)
			if other != nil {
				if err := visit(other); err != nil {
					return err
				}
			}
		}
		onPath[t] = false
		path = path[:len(path)-1]
		return nil
	}
	for _, t := range fresh {
		if err := visit(t); err != nil {
			return nil, err
		}
	}
	return links, nil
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
