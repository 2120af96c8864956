package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// blocker is a task that another waits for.
type blocker struct {
	gitboard.Card
	name string
	done bool
}

func blockersOf(b *gitboard.Board, card gitboard.Card) (blockers []blocker) {
	for _, id := range b.After(card)[card.ID] {
		other, _ := b.Card(id)
		blockers = append(blockers, blocker{other, b.Describe(other), b.Columns.Of(other.Column).Role == schema.RoleDone})
	}
	return blockers
}

// unmet says what a card lacks of its blockers: each must be done, with its work in the card's base.
func (p *Project) unmet(ctx context.Context, card gitboard.Card, blockers []blocker) (waitsFor []string, err error) {
	base := cmp.Or(card.Base, p.defaultBases()[0])
	for _, other := range blockers {
		switch {
		case other.Canceled:
			waitsFor = append(waitsFor, other.name+", which was cancelled")
		case !other.done:
			waitsFor = append(waitsFor, other.name+" to be done")
		default:
			if landed, err := p.worktrees.Landed(ctx, other.Branch, base); err != nil {
				return nil, err
			} else if !landed {
				waitsFor = append(waitsFor, fmt.Sprintf("%s to be merged into %s (`kangentic merge %s`)", other.name, base, other.ID))
			}
		}
	}
	return waitsFor, nil
}

// heldBack says what keeps a workflow's card from its next move. A card in no workflow is held back by nothing.
func (p *Project) heldBack(ctx context.Context, card gitboard.Card) (waitsFor []string, err error) {
	var blockers []blocker
	err = p.view(ctx, func(b *gitboard.Board) error {
		workflow, enrolled := b.WorkflowOf(card)
		waitsFor = nil
		blockers = nil
		if enrolled && workflow.Run.State == gitboard.Blocked {
			waitsFor = []string{fmt.Sprintf("the workflow %q to be resumed", workflow.Title)}
		}
		if enrolled && b.Columns.Of(card.Column).Unstarted() {
			blockers = blockersOf(b, card)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmet, err := p.unmet(ctx, card, blockers)
	return append(waitsFor, unmet...), err
}

// canStart reports whether a card is where work on it could begin, its blockers aside.
func canStart(b *gitboard.Board, card gitboard.Card) bool {
	column := b.Columns.Of(card.Column)
	workflow, enrolled := b.WorkflowOf(card)
	return (column.Role == schema.RoleTodo && column.Kind == "" || column.Runs()) &&
		card.Run.State == "" && !card.IsHeading() && (!enrolled || workflow.Run.State == gitboard.Running)
}

// Ready returns the tasks that can start: in To Do, or in a column that has yet to run them, and waiting for nothing.
func (p *Project) Ready(ctx context.Context, filter Filter) (tasks []Task, err error) {
	var cards []gitboard.Card
	blockers := map[schema.TaskID][]blocker{}
	err = p.view(ctx, func(b *gitboard.Board) error {
		columns, err := filter.columns(b)
		if err != nil {
			return err
		}
		cards = slices.DeleteFunc(b.In(columns...), func(card gitboard.Card) bool { return filter.rejects(card) || !canStart(b, card) })
		for _, card := range cards {
			blockers[card.ID] = blockersOf(b, card)
		}
		return nil
	})
	// Git may have to be asked, so the board's lock is not held.
	cards = slices.DeleteFunc(cards, func(card gitboard.Card) bool {
		unmet, failure := p.unmet(ctx, card, blockers[card.ID])
		err = cmp.Or(err, failure)
		return len(unmet) > 0
	})
	if err != nil {
		return nil, err
	}
	err = p.view(ctx, func(b *gitboard.Board) (err error) {
		tasks, err = p.present(b, cards...)
		return err
	})
	return tasks, err
}
