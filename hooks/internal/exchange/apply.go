package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Added is a task that an import puts on the board.
type Added struct {
	ID    schema.TaskID
	Title string
	// Column is empty for a workflow. Status is the source's word, where that is another.
	Column, Status string
	// SourceID is the source's id for it, where that is another.
	SourceID string
}

// Result is what an import comes to.
type Result struct {
	Added   []Added
	Skipped int
	Notices []string
	// PinsPermission is true if an added task asks for a permission mode.
	PinsPermission bool
}

type importer struct {
	*gitboard.Draft
	placer
	Result
	// ids maps a task's id in the batch to the one that it has on the board, or is about to.
	ids    map[schema.TaskID]schema.TaskID
	doubts tally
}

// Apply drafts the tasks that the board lacks. It leaves the batch as it is, since a draft may be made twice.
func (b *Batch) Apply(ctx context.Context, d *gitboard.Draft, mapping map[string]string, progress func(done, total int)) (Result, error) {
	placer, err := newPlacer(d.Columns, mapping)
	if err != nil {
		return Result{}, err
	}
	im := &importer{Draft: d, placer: placer, ids: map[schema.TaskID]schema.TaskID{}, doubts: tally{}}
	im.checkMapping(b.tasks, mapping)
	fresh := im.sift(b.tasks)
	if unplaced := slices.DeleteFunc(slices.Clone(fresh), func(t *task) bool { _, c := im.place(t); return c != nil }); len(unplaced) > 0 {
		return Result{}, im.errUnplaced(unplaced)
	}
	links, err := im.links(fresh)
	if err != nil {
		return Result{}, err
	}
	for _, workflows := range []bool{true, false} { // a task joins a workflow that is there
		for _, t := range fresh {
			if t.IsWorkflow != workflows {
				continue
			}
			progress(len(im.Added), len(fresh))
			if err := cmp.Or(ctx.Err(), im.add(t, links[t.ID])); err != nil {
				if _, full := errors.AsType[gitboard.FullError](err); full {
					err = fmt.Errorf("%w, or send the status elsewhere with --map", err)
				}
				return Result{}, fmt.Errorf("%s: %w", t.where, err)
			}
		}
	}
	im.Notices = im.doubts.lines()
	return im.Result, nil
}

func (im *importer) checkMapping(tasks []*task, mapping map[string]string) {
	for _, status := range slices.Sorted(maps.Keys(mapping)) {
		if !slices.ContainsFunc(tasks, func(t *task) bool {
			return slices.ContainsFunc(slices.Concat([]string{t.Column}, t.headings, t.Skip), func(name string) bool { return statusKey(name) == statusKey(status) })
		}) {
			im.doubts.add("--map names a status that no task has", status)
		}
	}
}

// sift returns the tasks that are still to be added.
func (im *importer) sift(tasks []*task) (fresh []*task) {
	earlier := earlierImports{Board: im.Board, claimed: map[schema.TaskID]bool{}}
	for _, t := range tasks {
		earlier.claimed[t.ID] = true
	}
	for _, t := range tasks {
		if _, repeated := im.ids[t.ID]; repeated {
			im.Skipped++
			continue
		}
		held := im.Task(t.ID)
		if held == nil {
			held = earlier.find(t)
		}
		if held == nil || held.ID == t.ID && wasUndone(held) {
			im.ids[t.ID] = t.ID
			fresh = append(fresh, t)
			continue
		}
		im.ids[t.ID] = held.ID
		im.Skipped++
		created := creationOf(held)
		switch {
		case held.Deleted:
			im.doubts.add("a task that was deleted here stays so; `kangentic restore ID` brings it back", im.Describe(held.Card))
		case t.key != "" && plainTitle(created.Title) != plainTitle(t.Title):
			warning := "a task with a new title is skipped as imported before"
			if t.key == issueKey(t.name) && strings.Trim(t.name, digits) == "" {
				warning += " (if it is another repository's issue, add url to gh's fields)"
			}
			im.doubts.add(warning, fmt.Sprintf("%s, %q, is %s", t.where, t.Title, im.Describe(held.Card)))
		case t.key == titleKey(t.name, t.Title) && t.Description != "" && plainTitle(created.Description) != plainTitle(t.Description):
			im.doubts.add("a task with a new description is skipped as imported before (if it is another task, give it another title or an id)",
				fmt.Sprintf("%s is %s", t.where, im.Describe(held.Card)))
		}
	}
	return fresh
}

// wasUndone is true of a task that `undo` took off the board. Who undoes an import means to try it again.
func wasUndone(t *gitboard.Task) bool {
	last := t.Events[len(t.Events)-1]
	return last.Kind == schema.Deleted && last.Undoes != ""
}

func creationOf(t *gitboard.Task) *schema.Event {
	return &t.Events[slices.IndexFunc(t.Events, func(e schema.Event) bool { return e.Kind == schema.Created })]
}

// earlierImports finds tasks by the title that they came with.
type earlierImports struct {
	*gitboard.Board
	byTitle map[string][]*schema.Event
	claimed map[schema.TaskID]bool
}

func (e *earlierImports) find(t *task) *gitboard.Task {
	if t.wasImportedAs == nil {
		return nil
	}
	if e.byTitle == nil {
		e.byTitle = map[string][]*schema.Event{}
		for _, id := range slices.Collect(e.IDs("")) {
			if held := e.Task(id); !e.claimed[id] && !wasUndone(held) {
				created := creationOf(held)
				e.byTitle[plainTitle(created.Title)] = append(e.byTitle[plainTitle(created.Title)], created)
			}
		}
	}
	for _, created := range e.byTitle[plainTitle(t.Title)] {
		if !e.claimed[created.Task] && t.wasImportedAs(created) {
			e.claimed[created.Task] = true
			return e.Task(created.Task)
		}
	}
	return nil
}

func (im *importer) add(t *task, after []schema.TaskID) (err error) {
	status, column := im.place(t)
	portable := t.PortableTask
	portable.After = after
	portable.Canceled = t.Canceled || meaningOf(status) == dropped && im.mapped[statusKey(status)] == nil
	for _, heading := range t.headings {
		if im.byName(heading) == nil {
			portable.Labels = append(portable.Labels, schema.Label(heading))
		}
	}
	skips := im.route(t, &portable)
	if im.Current(t.ID) != nil {
		err = im.redo(portable, column)
	} else {
		_, err = im.Import(portable, column, skips)
	}
	added := Added{ID: t.ID, Title: strings.Join(strings.Fields(t.Title), " ")}
	if !t.IsWorkflow {
		added.Column = column.Name
	}
	if statusKey(status) != statusKey(column.Name) {
		added.Status = status
	}
	if t.key != "" {
		added.SourceID = t.name
	}
	im.Added = append(im.Added, added)
	im.PinsPermission = im.PinsPermission || t.Pins[schema.PinPermission] != ""
	return err
}

// redo brings back a task whose import was undone, as the file and the mapping have it now.
func (im *importer) redo(t schema.PortableTask, column *gitboard.Column) error {
	if err := im.Restore(t.ID); err != nil || t.IsWorkflow {
		return err
	}
	stale := slices.DeleteFunc(slices.Clone(im.Current(t.ID).Labels), func(label schema.Label) bool { return slices.Contains(t.Labels, label) })
	priority := cmp.Or(t.Priority, schema.PriorityNone)
	return cmp.Or(im.Move(t.ID, column, gitboard.Place{Side: gitboard.Bottom}), im.Edit(t.ID, gitboard.Edit{
		Title: &t.Title, Description: &t.Description, Assignee: &t.Assignee, Priority: &priority, AddLabels: t.Labels, RemoveLabels: stale,
	}))
}

// route returns the columns that a task skips in its workflow, or takes it out of one that is not there.
func (im *importer) route(t *task, portable *schema.PortableTask) (skips []schema.ColumnID) {
	if t.Workflow == "" {
		return nil
	}
	if workflow := im.Current(t.Workflow); workflow == nil || !workflow.IsWorkflow() {
		im.doubts.add("a task's workflow is not there, so it joins none (`kangentic export` includes workflows)", t.where)
		portable.Workflow = ""
		return nil
	}
	for _, name := range t.Skip {
		if column := im.byName(name); column != nil && column.Role == "" {
			skips = append(skips, column.ID)
		} else {
			im.doubts.add("a route skips a column that this board does not have", fmt.Sprintf("%s skips %q", t.where, name))
		}
	}
	return skips
}
