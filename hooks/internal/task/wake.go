package task

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Send is the agent room's, for a session that may have given up its place.
func (s *Service) Send(ctx context.Context, name, text string, when session.Timing) (view.Task, error) {
	if err := agent.CheckMessage(text); err != nil {
		return view.Task{}, err
	}
	if err := s.wake(ctx, name); err != nil {
		return view.Task{}, err
	}
	task, err := s.Agent.Send(ctx, name, text, when)
	if err == nil || ctx.Err() != nil || s.yieldedTask(ctx, name) == "" {
		return task, err
	}
	// It gave up its place just before the message came.
	if err := s.wake(ctx, name); err != nil {
		return view.Task{}, err
	}
	return s.Agent.Send(ctx, name, text, when)
}

// Steer is the agent room's, for a session that may have given up its place.
func (s *Service) Steer(
	ctx context.Context, target records.SessionRef, text string, when session.Timing,
) (automation.Message, error) {
	if err := agent.CheckMessage(text); err != nil {
		return automation.Message{}, err
	}
	// Any failure to find the session is worded by the attempt itself.
	if task, record, err := s.Records.FindSession(ctx, target); err == nil && view.HasYielded(&record) {
		if err := s.wake(ctx, string(task.ID)); err != nil {
			return automation.Message{}, err
		}
	}
	return s.Agent.Steer(ctx, target, text, when)
}

// Comment is the agent room's. A session that has given up its place comes back to hear the comment.
func (s *Service) Comment(ctx context.Context, name, text string) (view.Task, error) {
	task, err := s.Agent.Comment(ctx, name, text)
	if err != nil || s.yieldedTask(ctx, string(task.ID)) == "" {
		return task, err
	}
	if err := s.wake(ctx, string(task.ID)); err != nil {
		s.Notices.Warnf("the task's agent is not told of the comment yet: %v", err)
		return task, nil
	}
	return s.Cards.ChangedTask(ctx, task.ID)
}

// wake resumes a task's session if it has given up its place. The session may have to queue for one.
func (s *Service) wake(ctx context.Context, name string) error {
	id := s.yieldedTask(ctx, name)
	if id == "" {
		return nil
	}
	_, err := s.Resume(ctx, string(id))
	return err
}

// yieldedTask returns the id of a task whose session has given up its place, and whose card is still where it was then.
// For any other name it is empty.
func (s *Service) yieldedTask(ctx context.Context, name string) schema.TaskID {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return ""
	}
	record, _, _ := s.Sessions.Latest(task.ID) // finding the task has just read it
	if !view.HasYielded(&record) {
		return ""
	}
	stays := false
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		card, known := b.Card(task.ID)
		stays = known && view.StillCallsFor(&record, &card, b.Columns.Of(card.Column), s.Now())
		return nil
	})
	if err != nil || !stays {
		return ""
	}
	return task.ID
}
