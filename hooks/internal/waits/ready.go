package waits

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Blocker is a task that another waits for.
type Blocker struct {
	gitboard.Card
	name string
	done bool
}

func BlockersOf(b *gitboard.Board, card gitboard.Card) (blockers []Blocker) {
	for _, id := range b.After(card)[card.ID] {
		other, _ := b.Card(id)
		blockers = append(blockers, Blocker{other, b.Describe(other), b.Columns.Of(other.Column).Role == schema.RoleDone})
	}
	return blockers
}

// CanStart reports whether a card is where work on it could begin, its blockers aside.
func CanStart(b *gitboard.Board, card gitboard.Card) bool {
	column := b.Columns.Of(card.Column)
	workflow, enrolled := b.WorkflowOf(card)
	return (column.Role == schema.RoleTodo && column.Kind == "" || column.Runs()) &&
		card.Run.State == "" && !card.IsHeading() && (!enrolled || workflow.Run.State == gitboard.Running)
}

// Unmet says what a card lacks of its blockers: each must be done, with its work in the card's base.
func (s *Service) Unmet(ctx context.Context, card gitboard.Card, blockers []Blocker) (waitsFor []string, err error) {
	base := cmp.Or(card.Base, s.Branches.DefaultBases()[0])
	for _, other := range blockers {
		switch {
		case other.Canceled:
			waitsFor = append(waitsFor, other.name+", which was cancelled")
		case !other.done:
			waitsFor = append(waitsFor, other.name+" to be done")
		default:
			if landed, err := s.Worktrees.Landed(ctx, other.Branch, base); err != nil {
				return nil, err
			} else if !landed {
				waitsFor = append(waitsFor, fmt.Sprintf("%s to be merged into %s (`kangentic merge %s`)", other.name, base, other.ID))
			}
		}
	}
	return waitsFor, nil
}

// HeldBack says what keeps a workflow's card from its next move. A card in no workflow is held back by nothing.
func (s *Service) HeldBack(ctx context.Context, card gitboard.Card) (waitsFor []string, err error) {
	var blockers []Blocker
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		workflow, enrolled := b.WorkflowOf(card)
		waitsFor = nil
		blockers = nil
		if enrolled && workflow.Run.State == gitboard.Blocked {
			waitsFor = []string{fmt.Sprintf("the workflow %q to be resumed", workflow.Title)}
		}
		if enrolled && b.Columns.Of(card.Column).Unstarted() {
			blockers = BlockersOf(b, card)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmet, err := s.Unmet(ctx, card, blockers)
	return append(waitsFor, unmet...), err
}

// WaitsFor says all that a card waits for, in a workflow or not.
func (s *Service) WaitsFor(ctx context.Context, card gitboard.Card) ([]string, error) {
	if card.Workflow == "" && len(card.Links) == 0 && !card.IsHeading() {
		return []string{}, nil
	}
	var waitsFor []string
	var blockers []Blocker
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		column := b.Columns.Of(card.Column)
		to := b.Columns.Of(card.Heading)
		waitsFor = []string{}
		if column.Unstarted() || CanStart(b, card) {
			blockers = BlockersOf(b, card)
		}
		if workflow, enrolled := b.WorkflowOf(card); enrolled && workflow.Run.State == gitboard.Blocked && column.Role != schema.RoleDone {
			waitsFor = append(waitsFor, fmt.Sprintf("the workflow %q to be resumed", workflow.Title))
		}
		if workflow, _ := b.WorkflowOf(card); workflow.Run.Clone == s.Clone.ID && column.Role == schema.RoleTodo && CanStart(b, card) &&
			!slices.Contains(s.Pending.WorkflowTasks(workflow.ID), card.ID) {
			waitsFor = append(waitsFor, "`kangentic workflow resume`, since it joined the workflow after that was started here")
		}
		if card.IsHeading() && CheckRoom(b, to, nil) != nil {
			waitsFor = append(waitsFor, "room in "+to.Name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmet, err := s.Unmet(ctx, card, blockers)
	return append(waitsFor, unmet...), err
}
