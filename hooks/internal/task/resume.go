package task

import (
	"context"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Resumption is what became of one session that a restart had stopped.
type Resumption struct {
	Task    view.Task     `json:"task"`
	Outcome ResumeOutcome `json:"outcome"`
	// Reason says why it is queued, was skipped, or failed.
	Reason string `json:"reason,omitempty"`
}

// ResumeOutcome says how a Resumption went.
type ResumeOutcome string

// A pipeline's card is skipped: nobody knows how far its run got, so only a retry runs it again.
const (
	Resumed       ResumeOutcome = "resumed"
	ResumeQueued  ResumeOutcome = "queued"
	ResumeSkipped ResumeOutcome = "skipped"
	ResumeFailed  ResumeOutcome = "failed"
)

// ResumeAll resumes the sessions that a restart stopped, within the queue's limits. It goes on past one that fails.
func (s *Service) ResumeAll(ctx context.Context) ([]Resumption, error) {
	if err := s.Caller.NeedsPerson(schema.OpResume.Action().With("all", "")); err != nil {
		return nil, err
	}
	ids, err := s.interruptedTasks(ctx)
	if err != nil {
		return nil, err
	}
	all := []Resumption{}
	for _, id := range ids {
		task, err := s.Cards.Task(ctx, id)
		if err != nil {
			return all, err
		}
		all = append(all, s.resumeInterrupted(ctx, task))
	}
	return all, nil
}

// interruptedTasks puts the oldest session first, so that the queue forms again as it was.
func (s *Service) interruptedTasks(ctx context.Context) ([]schema.TaskID, error) {
	latest, err := s.Cards.LatestSessions()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(latest, func(a, b session.Record) int { return a.StartedAt.Compare(b.StartedAt) })
	var ids []schema.TaskID
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		ids = nil
		for i := range latest {
			card, known := b.Card(latest[i].Task)
			if known && view.WasInterrupted(&latest[i], &card, b.Columns.Of(card.Column), s.Now()) {
				ids = append(ids, card.ID)
			}
		}
		return nil
	})
	return ids, err
}

func (s *Service) resumeInterrupted(ctx context.Context, task view.Task) Resumption {
	if task.Blocked {
		reason := schema.AboutSession.Infof("it is blocked; %s runs it again", schema.OpRetry.On(schema.TaskID(task.ShortID)))
		return Resumption{Task: task, Outcome: ResumeSkipped, Reason: reason.Text}
	}
	if task.Stage != "" {
		return Resumption{Task: task, Outcome: ResumeSkipped, Reason: "its pipeline goes on without that session"}
	}
	moved, err := s.Resume(ctx, string(task.ID))
	if err != nil {
		return Resumption{Task: task, Outcome: ResumeFailed, Reason: err.Error()}
	}
	if session := moved.Task.Session; session != nil && session.State == schema.SessionQueued {
		return Resumption{Task: moved.Task, Outcome: ResumeQueued, Reason: session.Reason}
	}
	return Resumption{Task: moved.Task, Outcome: Resumed}
}
