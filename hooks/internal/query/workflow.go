package query

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
)

// Workflows lists the workflows, oldest first.
func (s *Service) Workflows(ctx context.Context) ([]view.Workflow, error) {
	return s.describeWorkflows(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) { return b.Workflows(), nil })
}

// Workflow returns a workflow, by the start of its id or a part of its title.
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

func (s *Service) describeWorkflows(ctx context.Context, choose chooser) ([]view.Workflow, error) {
	var workflows []view.Workflow
	var candidates [][][]waits.Candidate // for each member of each of workflows
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		chosen, err := choose(b)
		if err != nil {
			return err
		}
		workflows = make([]view.Workflow, len(chosen))
		candidates = make([][][]waits.Candidate, len(chosen))
		for i, card := range chosen {
			members := b.Members(card.ID)
			candidates[i] = s.Waits.Candidates(b, members...)
			workflows[i], err = s.describeWorkflow(b, card, members)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Git may have to be asked, so the board's lock is not held.
	for i, workflow := range workflows {
		if err := s.addWaits(ctx, workflow.Tasks, candidates[i]); err != nil {
			return nil, err
		}
	}
	return workflows, nil
}

// describeWorkflow fills in all but what the members wait for.
func (s *Service) describeWorkflow(b *gitboard.Board, card gitboard.Card, members []gitboard.Card) (view.Workflow, error) {
	tasks, err := s.Cards.Present(b, members...)
	if err != nil {
		return view.Workflow{}, err
	}
	workflow := view.Workflow{
		ID:      card.ID,
		ShortID: b.ShortID(card.ID),
		Title:   card.Title,
		Brief:   card.Description,
		State:   view.WorkflowStateOf(card, members),
		Local:   card.Run.Clone == s.Clone.ID && len(s.Pending.WorkflowTasks(card.ID)) > 0,
		Tasks:   make([]view.Member, len(members)),
	}
	for i, member := range members {
		workflow.Tasks[i] = view.Member{Task: tasks[i], Route: routeOf(b, member)}
	}
	return workflow, nil
}

// addWaits takes the members and their candidates in the same order.
func (s *Service) addWaits(ctx context.Context, members []view.Member, candidates [][]waits.Candidate) error {
	confirmed, err := s.Waits.ConfirmAll(ctx, candidates)
	if err != nil {
		return err
	}
	for i := range members {
		members[i].Waits = confirmed[i]
		members[i].WaitsFor = view.Sentences(confirmed[i])
	}
	return nil
}

// routeOf names the columns between To Do and Done that a workflow's card goes through.
func routeOf(b *gitboard.Board, card gitboard.Card) []string {
	route := []string{}
	for _, column := range b.Columns {
		if column.Role != "" || column.Ghost || column.Archived {
			continue
		}
		if b.OnRoute(card, column) == column {
			route = append(route, column.Name)
		}
	}
	return route
}
