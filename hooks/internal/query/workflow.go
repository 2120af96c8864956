package query

import (
	"cmp"
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

func routeOf(b *gitboard.Board, card gitboard.Card) []string {
	route := []string{}
	for _, column := range b.Columns {
		if column.Role == "" && !column.Ghost && !column.Archived && b.OnRoute(card, column) == column {
			route = append(route, column.Name)
		}
	}
	return route
}

// Workflows lists them, oldest first.
func (s *Service) Workflows(ctx context.Context) ([]view.Workflow, error) {
	return s.describeWorkflows(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) { return b.Workflows(), nil })
}

// Workflow returns one, by the start of its id or a part of its title.
func (s *Service) Workflow(ctx context.Context, name string) (view.Workflow, error) {
	found, err := s.describeWorkflows(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) {
		workflow, err := b.FindWorkflow(name)
		if err != nil {
			return nil, err
		}
		return []gitboard.Card{workflow.Card}, nil
	})
	if err != nil {
		return view.Workflow{}, err
	}
	return found[0], nil
}

func (s *Service) describeWorkflows(ctx context.Context, choose func(*gitboard.Board) ([]gitboard.Card, error)) (workflows []view.Workflow, err error) {
	cards := map[schema.TaskID]gitboard.Card{}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		chosen, err := choose(b)
		workflows = []view.Workflow{}
		for _, card := range chosen {
			members := b.Members(card.ID)
			tasks, err := s.Cards.Present(b, members...)
			if err != nil {
				return err
			}
			workflow := view.Workflow{
				ID: card.ID, ShortID: b.ShortID(card.ID), Title: card.Title, Brief: card.Description,
				State: view.WorkflowStateOf(card, members), Local: card.Run.Clone == s.Clone.ID && len(s.Pending.WorkflowTasks(card.ID)) > 0, Tasks: []view.Member{},
			}
			for i, member := range members {
				cards[member.ID] = member
				workflow.Tasks = append(workflow.Tasks, view.Member{Task: tasks[i], Route: routeOf(b, member)})
			}
			workflows = append(workflows, workflow)
		}
		return err
	})
	for _, workflow := range workflows {
		for i, member := range workflow.Tasks {
			waitsFor, waitErr := s.Waits.WaitsFor(ctx, cards[member.ID])
			workflow.Tasks[i].WaitsFor = waitsFor
			err = cmp.Or(err, waitErr)
		}
	}
	return workflows, err
}
