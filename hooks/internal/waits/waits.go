package waits

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// For returns all that a card waits for, in a workflow or not. With an error, the list may be incomplete.
func (s *Service) For(ctx context.Context, card gitboard.Card) ([]view.Wait, error) {
	candidates, err := s.readCandidates(ctx, card)
	if err != nil {
		return []view.Wait{}, err
	}
	return s.Confirm(ctx, candidates)
}

// HeldBack returns those of a card's waits that keep it from its next move. Only a workflow's card has any.
func (s *Service) HeldBack(ctx context.Context, card gitboard.Card) ([]view.Wait, error) {
	candidates, err := s.readCandidates(ctx, card)
	if err != nil {
		return nil, err
	}
	return s.Confirm(ctx, Holding(candidates))
}

// Holding returns the candidates that would keep a card from its next move.
func Holding(candidates []Candidate) []Candidate {
	return slices.DeleteFunc(candidates, func(c Candidate) bool { return !c.wait.HoldsBack })
}

func (s *Service) readCandidates(ctx context.Context, card gitboard.Card) ([]Candidate, error) {
	if card.Workflow == "" && len(card.Links) == 0 && !card.IsHeading() {
		return nil, nil
	}
	var candidates []Candidate
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		candidates = s.Candidates(b, card)[0]
		return nil
	})
	return candidates, err
}

// Candidates returns all that each card may wait for, in the order of the cards. Confirm says which of it is true.
func (s *Service) Candidates(b *gitboard.Board, cards ...gitboard.Card) [][]Candidate {
	mayStart := s.Pending.MayStart()
	candidates := s.OnBlockers(b, cards...)
	for i, card := range cards {
		candidates[i] = slices.Concat(s.onWorkflow(b, card, mayStart), onRoom(b, card), candidates[i])
	}
	return candidates
}

// onWorkflow returns the wait of a card whose workflow must be resumed.
func (s *Service) onWorkflow(b *gitboard.Board, card gitboard.Card, mayStart local.MayStart) []Candidate {
	workflow, enrolled := b.WorkflowOf(card)
	if !enrolled {
		return nil
	}
	var kind view.WaitKind
	hasFinished := b.Columns.Of(card.Column).Role == schema.RoleDone && !card.IsHeading()
	switch {
	case IsPaused(workflow) && !hasFinished:
		kind = view.WaitWorkflowPaused
	case s.isDueHere(b, card, workflow) && !mayStart(workflow.ID)[card.ID]:
		kind = view.WaitJoinedLate
		if len(mayStart(workflow.ID)) == 0 {
			kind = view.WaitWorkflowEnded // a clone forgets a workflow once all its tasks are done
		}
	default:
		return nil
	}
	wait := view.Wait{
		Kind:      kind,
		Workflow:  workflow.ID,
		ShortID:   b.ShortID(workflow.ID),
		Title:     workflow.Title,
		Next:      new(schema.OpWorkflowResume.Of(string(workflow.ID))),
		HoldsBack: kind == view.WaitWorkflowPaused,
	}
	return []Candidate{{wait: wait}}
}

// isDueHere reports whether this clone would start a card, if it was in the workflow when that was started here.
func (s *Service) isDueHere(b *gitboard.Board, card, workflow gitboard.Card) bool {
	runsHere := workflow.Run.Clone == s.Clone.ID
	inTodo := b.Columns.Of(card.Column).Role == schema.RoleTodo
	return runsHere && inTodo && CanStart(b, card)
}

// onRoom returns the wait of a card that is heading for a full column.
func onRoom(b *gitboard.Board, card gitboard.Card) []Candidate {
	if !LacksRoom(b, card) {
		return nil
	}
	to := b.Columns.Of(card.Heading)
	return []Candidate{{wait: view.Wait{Kind: view.WaitColumnFull, Column: to.Name, Jammed: IsJammed(b, card)}}}
}

// OnBlockers returns each card's waits for other tasks: each must be done, with its work in the card's base.
// A card whose work has begun has none.
func (s *Service) OnBlockers(b *gitboard.Board, cards ...gitboard.Card) [][]Candidate {
	asker := s.Work.On(b)
	candidates := make([][]Candidate, len(cards))
	for i := range cards {
		card := &cards[i]
		unstarted := b.Columns.Of(card.Column).Unstarted()
		if len(card.Links) == 0 || (!unstarted && !CanStart(b, *card)) {
			continue
		}
		_, enrolled := b.WorkflowOf(*card)
		candidates[i] = onTasks(b, asker, card)
		for n := range candidates[i] {
			candidates[i][n].wait.HoldsBack = enrolled && unstarted
		}
	}
	return candidates
}

// BlockersOf returns the tasks that a card comes after, whether or not it still waits for them.
func BlockersOf(b *gitboard.Board, card gitboard.Card) []gitboard.Card {
	var blockers []gitboard.Card
	for _, id := range b.After(card)[card.ID] {
		blocker, _ := b.Card(id)
		blockers = append(blockers, blocker)
	}
	return blockers
}

// CanStart reports whether a card is where work on it could begin, its blockers aside.
func CanStart(b *gitboard.Board, card gitboard.Card) bool {
	column := b.Columns.Of(card.Column)
	if !IsPlainTodo(column) && !column.Runs() {
		return false
	}
	if card.Run.State != "" || card.IsHeading() || gitboard.IsBeingAttempted(b, &card) {
		return false
	}
	workflow, enrolled := b.WorkflowOf(card)
	return !enrolled || workflow.Run.State == gitboard.Running
}

// IsPlainTodo reports whether a column is a To Do that is no gate, so that its cards may start.
func IsPlainTodo(column *gitboard.Column) bool {
	return column.Role == schema.RoleTodo && column.Kind == ""
}

// IsPaused reports whether a workflow is paused. The board stores that as a run that is blocked.
func IsPaused(workflow gitboard.Card) bool { return workflow.Run.State == gitboard.Blocked }
