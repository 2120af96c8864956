package gitboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/schema"
)

// A workflow is kept as a task in a column of its own: its title and description are its name and brief. So it
// is shared, reviewed and logged as tasks are. No command for tasks finds it.
var workflows = Column{Column: schema.Column{ID: "workflows", Name: "Workflows", Role: schema.RoleWorkflow}}

// IsWorkflow tells a workflow from a task.
func (c *Card) IsWorkflow() bool { return c.Column.Role == schema.RoleWorkflow }

// Workflows lists the workflows, oldest first.
func (b *Board) Workflows() []Card { return b.In(&workflows) }

// FindWorkflow takes the start of an id, or a part of a title.
func (b *Board) FindWorkflow(name string) (*Task, error) {
	all := b.Workflows()
	typed := strings.ToLower(strings.TrimSpace(name))
	strictestFirst := []func(Card) bool{
		func(c Card) bool { return strings.ToLower(c.Title) == typed },
		func(c Card) bool { return strings.HasPrefix(string(c.ID), typed) && len(typed) >= minShortID },
		func(c Card) bool { return strings.Contains(strings.ToLower(c.Title), typed) && typed != "" },
	}
	for _, matches := range strictestFirst {
		found := filter(all, matches)
		switch {
		case len(found) == 1:
			return b.Task(found[0].ID), nil
		case len(found) > 1:
			return nil, schema.Invalid.Errorf("workflow", "workflow %q is ambiguous: it matches %s and %s; use an id",
				name, b.Describe(found[0]), b.Describe(found[1]))
		}
	}
	return nil, schema.Unknown.Errorf("workflow", "no workflow matches %q; %s shows them",
		name, schema.OpWorkflowList.Action())
}

// memberMark stands in the search text of a workflow's tasks. No typed word can hold it.
func memberMark(workflow schema.TaskID) string { return "\x00in:" + string(workflow) }

// Members returns a workflow's tasks, each after those that it waits for.
func (b *Board) Members(workflow schema.TaskID) []Card {
	var cards []Card
	for id := range b.Containing([]string{memberMark(workflow)}) {
		if card, _ := b.Card(id); card.Workflow == workflow {
			cards = append(cards, card)
		}
	}
	slices.SortFunc(cards, func(a, b Card) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), byPosition(a, b)) })
	after := b.After(cards...)
	indexOf := make(map[schema.TaskID]int, len(cards))
	for i := range cards {
		indexOf[cards[i].ID] = i
	}
	sorted := make([]Card, 0, len(cards))
	placed := make([]bool, len(cards))
	var place func(int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		var blockers []int
		for _, id := range after[cards[i].ID] {
			if blocker, isMember := indexOf[id]; isMember {
				blockers = append(blockers, blocker)
			}
		}
		slices.Sort(blockers)
		for _, blocker := range blockers {
			place(blocker)
		}
		sorted = append(sorted, cards[i])
	}
	for i := range cards {
		place(i)
	}
	return sorted
}

// WorkflowOf returns a card's workflow, unless it has none or that was deleted.
func (b *Board) WorkflowOf(card Card) (Card, bool) {
	if card.Workflow == "" {
		return Card{}, false
	}
	workflow, known := b.Card(card.Workflow)
	return workflow, known && !workflow.Deleted
}

// AddWorkflow makes a workflow with no tasks.
func (d *Draft) AddWorkflow(title, brief string) (schema.TaskID, error) {
	if err := d.checkWorkflowTitle(title); err != nil {
		return "", err
	}
	return d.Add(NewTask{Title: title, Description: brief, Column: &workflows})
}

func (b *Board) checkWorkflowTitle(title string) error {
	if slices.ContainsFunc(b.Workflows(), func(c Card) bool { return strings.EqualFold(c.Title, cleanLine(title)) }) {
		return fmt.Errorf("there is a workflow %q already; give this one another title", title)
	}
	return nil
}

// SetWorkflowRunning starts or pauses a workflow.
func (d *Draft) SetWorkflowRunning(id schema.TaskID, running bool) error {
	if running {
		return d.emit(schema.Event{Kind: schema.WorkflowStarted, Task: id})
	}
	return d.emit(schema.Event{Kind: schema.WorkflowPaused, Task: id})
}

// Route narrows the columns that a task goes through. Each is named as a person would.
type Route struct {
	Start, Last string
	Skip        []string
}

// Skips returns the columns that a route leaves out. It never leaves out a gate.
func (cs Columns) Skips(route Route) ([]schema.ColumnID, error) {
	start, startErr := cs.routeIndex(route.Start, 1)
	last, lastErr := cs.routeIndex(route.Last, len(cs)-2)
	mistakes := []error{startErr, lastErr}
	named := map[int]bool{}
	for _, name := range route.Skip {
		at, err := cs.routeIndex(name, -1)
		mistakes = append(mistakes, err)
		named[at] = true
	}
	// Every wrong name is reported at once.
	if err := errors.Join(mistakes...); err != nil {
		return nil, err
	}
	var skips []schema.ColumnID
	for at := 1; at < len(cs)-1; at++ {
		column := cs[at]
		if column.Kind == schema.KindGate {
			if named[at] {
				return nil, fmt.Errorf("%s is a gate, which no route can skip", column.Name)
			}
			continue
		}
		if at < start || at > last || named[at] {
			skips = append(skips, column.ID)
		}
	}
	if len(skips) == len(cs)-2 {
		return nil, errors.New("that route has no column; widen it")
	}
	return skips, nil
}

// routeIndex returns the index of a column that a route names, or unnamed for an empty name.
func (cs Columns) routeIndex(name string, unnamed int) (int, error) {
	if name == "" {
		return unnamed, nil
	}
	column, err := cs.Find(name)
	if err != nil {
		return 0, err
	}
	if column.Role != "" {
		return 0, fmt.Errorf("a route is the columns between %s and %s, so it cannot name %s",
			cs[0].Name, cs[len(cs)-1].Name, column.Name)
	}
	return slices.Index(cs, column), nil
}

// OnRoute returns the column itself or, if the card's route leaves that out, the next one that it does not.
func (b *Board) OnRoute(card Card, column *Column) *Column {
	if _, enrolled := b.WorkflowOf(card); !enrolled {
		return column
	}
	for leavesOut(b, card, column) {
		next, err := b.Columns.Next(column)
		if err != nil {
			break
		}
		column = next
	}
	return column
}

// leavesOut reports whether a workflow's card passes a column by. Until the board has checks, it also passes those in
// which its work would only wait to be checked or landed, so that a workflow on a new board runs through to Done.
func leavesOut(b *Board, card Card, column *Column) bool {
	if column.Kind == schema.KindGate {
		return false
	}
	if slices.Contains(card.Skips, column.ID) {
		return true
	}
	onlyWaits := (column.RunChecks || column.Land) && column.OnSuccess == "" && !column.AutoLand
	if b.hasChecks || !onlyWaits {
		return false
	}
	// A route that begins here must not take the card to Done with no work done.
	doesWork := func(c *Column) bool { return c.AutoSpawn && !slices.Contains(card.Skips, c.ID) }
	return slices.ContainsFunc(b.Columns[:max(slices.Index(b.Columns, column), 0)], doesWork)
}

// Enroll puts a task in a workflow, or with an empty one takes it out.
func (d *Draft) Enroll(id, workflow schema.TaskID, skips []schema.ColumnID) error {
	card := d.Current(id).Card
	if other, enrolled := d.WorkflowOf(card); enrolled && workflow != "" && other.ID != workflow {
		return fmt.Errorf("%s is in the workflow %q; remove it from there first", d.Describe(card), other.Title)
	}
	if card.Workflow == workflow && slices.Equal(card.Skips, skips) {
		return nil
	}
	e := schema.Event{Kind: schema.Enrolled, Task: id, Workflow: workflow}
	for _, column := range skips {
		e.Skips += string(column) + "\n"
	}
	e.Skips = cleanText(e.Skips)
	if workflow != "" {
		e.Text = d.Current(workflow).Title
	}
	return d.emit(e)
}

// Cancel marks a task as one that will not be done. The caller moves it.
func (d *Draft) Cancel(id schema.TaskID, reason string) error {
	return d.emit(schema.Event{Kind: schema.Canceled, Task: id, Text: cleanText(reason)})
}

// Dependents returns the tasks that have not started and wait for a task, or for another of them.
func (b *Board) Dependents(id schema.TaskID) []Card {
	waiting := filter(b.In(Backlog(), b.Columns.Todo()), func(c Card) bool { return len(c.Links) > 0 })
	after := b.After(waiting...)
	waitingFor := map[schema.TaskID][]*Card{}
	for i := range waiting {
		for _, blocker := range after[waiting[i].ID] {
			waitingFor[blocker] = append(waitingFor[blocker], &waiting[i])
		}
	}
	affected := map[schema.TaskID]bool{id: true}
	var dependents []Card
	for queue := []schema.TaskID{id}; len(queue) > 0; queue = queue[1:] {
		for _, card := range waitingFor[queue[0]] {
			if !affected[card.ID] {
				affected[card.ID] = true
				dependents = append(dependents, *card)
				queue = append(queue, card.ID)
			}
		}
	}
	return dependents
}
