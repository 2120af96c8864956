package engine

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/landings"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// Landings records what has become of tasks' work.
type Landings interface {
	FollowWorktree(ctx context.Context, card gitboard.Card) error
	Record(ctx context.Context, id schema.TaskID) (work.Answer, error)
}

// recordWork brings the board up to date with the task's branch, so that the move acts on its present name and base.
// A card must be movable whatever git says, so a failure only warns.
func recordWork(ctx context.Context, m *move) {
	card := &m.task.Card
	m.hadBranch = card.Branch != "" && !m.from.Unstarted()
	if m.change.Kind == Creation || !card.IsOnBranches() {
		return
	}
	if finishes(m) {
		m.engine.Notices.Warn(m.engine.Landings.FollowWorktree(ctx, *card))
	}
	answer, err := m.engine.Landings.Record(ctx, card.ID)
	if err != nil {
		m.engine.Notices.Warn(err)
		// With no tip on record, the work would count as merged wherever its branch is missing.
		answer = work.Answer{Question: work.Question{Card: card}}
		answer.State = schema.WorkUnknown
		m.work = &answer
		return
	}
	m.work = &answer
	card.Branch = answer.Branch
	// The command itself may give the card another base.
	if card.Base != "" && card.Base == answer.Card.Base {
		card.Base = answer.Base.Name
	}
}

func finishes(m *move) bool { return m.to.Role == schema.RoleDone && m.changesColumn() }

// draftTip adds the tip of the task's branch to a move to Done.
func draftTip(d *gitboard.Draft, m *move) error {
	if m.work == nil || !finishes(m) {
		return nil
	}
	return landings.Finish(d, m.work)
}

// mentionUnlanded warns, of a card that leaves To Do, that its base lacks the work of a finished task that it waits for.
func mentionUnlanded(ctx context.Context, m *move) {
	if m.hadBranch || len(m.task.Card.Links) == 0 {
		return
	}
	waits, err := m.engine.Waits.Unlanded(ctx, m.task.Card)
	m.engine.Notices.Warn(err)
	for _, sentence := range view.Sentences(waits) {
		m.engine.Notices.Notef("this task waits for %s", sentence)
	}
}
