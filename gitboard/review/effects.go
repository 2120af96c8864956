package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Effect is one thing that a branch does to a task.
type Effect struct {
	Kind EffectKind `json:"kind"`
	Text string     `json:"text"`
}

// EffectKind sorts effects, for counting them.
type EffectKind string

// The kinds of effect.
const (
	Added     EffectKind = "added"
	Restored  EffectKind = "restored"
	Moved     EffectKind = "moved"
	Edited    EffectKind = "edited"
	Commented EffectKind = "commented"
	Deleted   EffectKind = "deleted"
)

func effectKinds() []EffectKind {
	return []EffectKind{Added, Restored, Moved, Edited, Commented, Deleted}
}

// taskSummary counts the tasks by effect, as in "3 tasks: 2 added, 1 moved".
func (r *Report) taskSummary() string {
	var counts []string
	for _, kind := range effectKinds() {
		count := 0
		for _, task := range r.Tasks {
			if slices.ContainsFunc(task.Effects, func(e Effect) bool { return e.Kind == kind }) {
				count++
			}
		}
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", kind))
		}
	}
	return gitboard.Count(len(r.Tasks), "task") + ": " + strings.Join(counts, ", ")
}

func (c *TaskChange) add(kind EffectKind, format string, args ...any) {
	c.Effects = append(c.Effects, Effect{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// netEffect compares a task without the branch and with it. Either is nil if the task's creation is not there.
func netEffect(
	id schema.TaskID, before, after *gitboard.Task, brought []schema.Event, columns gitboard.Columns,
) TaskChange {
	c := TaskChange{ID: id}
	if known := cmp.Or(after, before); known != nil {
		c.Title = known.Title
	}
	switch {
	case before == nil && after == nil:
		for _, e := range brought {
			c.Title = cmp.Or(e.Title, c.Title)
			c.add(Edited, "%s (waits until the task's creation arrives)", gitboard.Sentence(&e))
		}
	case after == nil:
		c.add(Deleted, "gone, with the change file that created it")
	case before == nil && after.Deleted:
		c.add(Deleted, "added, then deleted")
	case after.Deleted && !before.Deleted:
		c.add(Deleted, "deleted")
	case before == nil:
		c.add(Added, "added to %q", columns.Of(after.Column).Name)
		bare := &gitboard.Task{Card: gitboard.Card{Title: after.Title, Priority: schema.PriorityNone}}
		c.compareFields(Added, bare, after)
	default:
		if before.Deleted && !after.Deleted {
			c.add(Restored, "restored")
		}
		from := columns.Of(before.Column)
		to := columns.Of(after.Column)
		reorders := slices.ContainsFunc(brought, func(e schema.Event) bool { return e.Kind == schema.Reordered })
		if !from.Is(to) {
			c.add(Moved, "moved from %q to %q", from.Name, to.Name)
		} else if reorders && before.Order != after.Order {
			c.add(Moved, "reordered in %q", to.Name)
		}
		c.compareFields(Edited, before, after)
	}
	if after != nil && !after.Deleted {
		for _, e := range brought {
			if !compared(e.Kind) {
				c.add(Edited, "%s", gitboard.Sentence(&e))
			}
		}
	}
	return c
}

// compared is true of the events whose result netEffect compares. Any other is listed as it stands.
func compared(kind schema.EventKind) bool {
	switch kind {
	case schema.Created, schema.Retitled, schema.Described, schema.Prioritized, schema.Assigned, schema.Labeled,
		schema.Unlabeled, schema.Linked, schema.Unlinked, schema.Attached, schema.Detached, schema.Moved,
		schema.Reordered, schema.Commented, schema.Retracted, schema.Pinned, schema.Branched,
		schema.Deleted, schema.Restored:
		return true
	}
	return false
}

func (c *TaskChange) compareFields(kind EffectKind, before, after *gitboard.Task) {
	if before.Title != after.Title {
		c.add(kind, "retitled from %q", before.Title)
	}
	c.compareText(kind, "description", before.Description, after.Description)
	if before.Priority != after.Priority {
		c.add(kind, "priority set to %s", after.Priority)
	}
	c.compareText(kind, "assignee", before.Assignee, after.Assignee)
	c.compareText(kind, "branch", string(before.Branch), string(after.Branch))
	c.compareText(kind, "picked attempt", string(before.Attempts.Picked), string(after.Attempts.Picked))
	compareSets(c, kind, before.Attempts.Made, after.Attempts.Made, "attempted by", "no longer attempted by")
	for _, pin := range schema.AllPins() {
		c.compareText(kind, "pinned "+string(pin), before.Pins[pin], after.Pins[pin])
	}
	compareSets(c, kind, before.Labels, after.Labels, "labelled", "no longer labelled")
	compareSets(c, kind, waitsFor(before), waitsFor(after), "waits for", "no longer waits for")
	for _, attachment := range without(after.Attachments, before.Attachments) {
		c.add(kind, "attached %q", attachment.Name)
	}
	for _, attachment := range before.Attachments {
		sameName := func(a gitboard.Attachment) bool { return a.Name == attachment.Name }
		if !slices.ContainsFunc(after.Attachments, sameName) {
			c.add(kind, "attachment %q removed", attachment.Name)
		}
	}
	for _, comment := range without(after.Comments, before.Comments) {
		c.add(Commented, "comment by %q: %q", schema.Person(comment.Author).Name(), gitboard.Excerpt(comment.Text))
	}
	for _, comment := range without(before.Comments, after.Comments) {
		c.add(kind, "comment by %q removed: %q", schema.Person(comment.Author).Name(), gitboard.Excerpt(comment.Text))
	}
}

func (c *TaskChange) compareText(kind EffectKind, field, before, after string) {
	switch {
	case before == after:
		return
	case after == "":
		c.add(kind, "%s removed", field)
	case before == "":
		c.add(kind, "%s set to %q", field, gitboard.Excerpt(after))
	default:
		c.add(kind, "%s changed to %q", field, gitboard.Excerpt(after))
	}
}

func compareSets[T ~string](c *TaskChange, kind EffectKind, before, after []T, gained, lost string) {
	say := func(lead string, items []T) {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = strconv.Quote(string(item))
		}
		if len(items) > 0 {
			c.add(kind, "%s %s", lead, strings.Join(quoted, ", "))
		}
	}
	say(gained, without(after, before))
	say(lost, without(before, after))
}

func without[T comparable](items, unwanted []T) []T {
	drop := make(map[T]bool, len(unwanted))
	for _, item := range unwanted {
		drop[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return drop[item] })
}

func waitsFor(task *gitboard.Task) []schema.TaskID {
	var ids []schema.TaskID
	for _, link := range task.Links {
		ids = without(ids, []schema.TaskID{link.After})
		if !link.Removed {
			ids = append(ids, link.After)
		}
	}
	return ids
}
