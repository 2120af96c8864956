package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"kangentic/gitboard"
	"kangentic/schema"
)

// WorkflowState is how a workflow stands.
type WorkflowState string

// The states.
const (
	WorkflowNotStarted WorkflowState = "not started"
	WorkflowRunning    WorkflowState = "running"
	WorkflowPaused     WorkflowState = "paused"
	WorkflowFinished   WorkflowState = "finished"
)

// Workflow is a set of tasks that start each other.
type Workflow struct {
	ID      schema.TaskID `json:"id"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Brief   string        `json:"brief"`
	State   WorkflowState `json:"state"`
	// Local is true if this clone is the one that starts its tasks.
	Local bool `json:"local"`
	// Tasks come each after those that it waits for.
	Tasks []Member `json:"tasks"`
}

// Member is a task of a workflow.
type Member struct {
	Task
	// Route names the columns that it goes through.
	Route    []string `json:"route"`
	WaitsFor []string `json:"waitsFor"`
}

// Workflows lists them, oldest first.
func (p *Project) Workflows(ctx context.Context) ([]Workflow, error) {
	return p.describeWorkflows(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) { return b.Workflows(), nil })
}

// Workflow returns one, by the start of its id or a part of its title.
func (p *Project) Workflow(ctx context.Context, name string) (Workflow, error) {
	found, err := p.describeWorkflows(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) {
		workflow, err := b.FindWorkflow(name)
		if err != nil {
			return nil, err
		}
		return []gitboard.Card{workflow.Card}, nil
	})
	if err != nil {
		return Workflow{}, err
	}
	return found[0], nil
}

func (p *Project) describeWorkflows(ctx context.Context, choose func(*gitboard.Board) ([]gitboard.Card, error)) (workflows []Workflow, err error) {
	cards := map[schema.TaskID]gitboard.Card{}
	err = p.view(ctx, func(b *gitboard.Board) error {
		chosen, err := choose(b)
		workflows = []Workflow{}
		for _, card := range chosen {
			members := b.Members(card.ID)
			tasks, err := p.present(b, members...)
			if err != nil {
				return err
			}
			workflow := Workflow{
				ID: card.ID, ShortID: b.ShortID(card.ID), Title: card.Title, Brief: card.Description,
				State: stateOf(card, members), Local: card.Run.Clone == p.clone && len(p.undertaken(card.ID)) > 0, Tasks: []Member{},
			}
			for i, member := range members {
				cards[member.ID] = member
				workflow.Tasks = append(workflow.Tasks, Member{Task: tasks[i], Route: routeOf(b, member)})
			}
			workflows = append(workflows, workflow)
		}
		return err
	})
	for _, workflow := range workflows {
		for i, member := range workflow.Tasks {
			waitsFor, waitErr := p.waitsFor(ctx, cards[member.ID])
			workflow.Tasks[i].WaitsFor = waitsFor
			err = cmp.Or(err, waitErr)
		}
	}
	return workflows, err
}

func stateOf(workflow gitboard.Card, members []gitboard.Card) WorkflowState {
	switch {
	case workflow.Run.State == "":
		return WorkflowNotStarted
	case !slices.ContainsFunc(members, func(c gitboard.Card) bool { return c.Column.Role != schema.RoleDone }):
		return WorkflowFinished
	case workflow.Run.State == gitboard.Running:
		return WorkflowRunning
	}
	return WorkflowPaused
}

func routeOf(b *gitboard.Board, card gitboard.Card) []string {
	route := []string{}
	for _, column := range b.Columns {
		if column.Role == "" && !column.Ghost && !column.Archived && b.OnRoute(card, column) == column {
			route = append(route, column.Name)
		}
	}
	return route
}

// waitsFor says all that a card waits for, in a workflow or not.
func (p *Project) waitsFor(ctx context.Context, card gitboard.Card) ([]string, error) {
	if card.Workflow == "" && len(card.Links) == 0 && !card.IsHeading() {
		return []string{}, nil
	}
	var waitsFor []string
	var blockers []blocker
	err := p.view(ctx, func(b *gitboard.Board) error {
		column := b.Columns.Of(card.Column)
		to := b.Columns.Of(card.Heading)
		waitsFor = []string{}
		if column.Unstarted() || canStart(b, card) {
			blockers = blockersOf(b, card)
		}
		if workflow, enrolled := b.WorkflowOf(card); enrolled && workflow.Run.State == gitboard.Blocked && column.Role != schema.RoleDone {
			waitsFor = append(waitsFor, fmt.Sprintf("the workflow %q to be resumed", workflow.Title))
		}
		if workflow, _ := b.WorkflowOf(card); workflow.Run.Clone == p.clone && column.Role == schema.RoleTodo && canStart(b, card) &&
			!slices.Contains(p.undertaken(workflow.ID), card.ID) {
			waitsFor = append(waitsFor, "`kangentic workflow resume`, since it joined the workflow after that was started here")
		}
		if card.IsHeading() && checkRoom(b, to, nil) != nil {
			waitsFor = append(waitsFor, "room in "+to.Name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmet, err := p.unmet(ctx, card, blockers)
	return append(waitsFor, unmet...), err
}

// Mermaid draws the workflow as a flowchart.
func (w Workflow) Mermaid() string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	label := func(text string) (escaped string) {
		for _, r := range schema.OneLine(text) {
			if r < 0x80 && !strings.ContainsRune(" ,.-", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				escaped += fmt.Sprintf("#%d;", r)
			} else {
				escaped += string(r)
			}
		}
		return escaped
	}
	for _, task := range w.Tasks {
		fmt.Fprintf(&chart, "  t_%s[\"%s<br>%s\"]\n", task.ID, label(task.Title), label(task.Column))
	}
	for _, task := range w.Tasks {
		for _, blocker := range task.After {
			fmt.Fprintf(&chart, "  t_%s --> t_%s\n", blocker, task.ID)
		}
	}
	return chart.String()
}
