package agent

import (
	"context"
	"io"
	"os"
)

// Peek returns the text on a task's terminal.
func (s *Service) Peek(ctx context.Context, name string) (string, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return "", err
	}
	s.Cards.NoteLook(task.ID)
	screen, err := s.Sessions.Peek(ctx, task.ID)
	return screen, s.explainNotLive(task, err)
}

// Scrollback is Peek, with the lines that have left the screen before it.
func (s *Service) Scrollback(ctx context.Context, name string) (string, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return "", err
	}
	s.Cards.NoteLook(task.ID)
	text, err := s.Sessions.Scrollback(ctx, task.ID)
	return text, s.explainNotLive(task, err)
}

// Mirror calls show with the text on a task's terminal, now and at each change, until ctx or the agent ends.
func (s *Service) Mirror(ctx context.Context, name string, show func(screen string)) error {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return err
	}
	err = s.Sessions.Mirror(ctx, task.ID, show)
	return s.explainNotLive(task, err)
}

// Attach connects a terminal to a task's agent until the person detaches or the session ends.
func (s *Service) Attach(ctx context.Context, name string, in *os.File, out io.Writer) (detached bool, err error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return false, err
	}
	// The person sees nothing of a session that has ended.
	record, _, _ := s.Sessions.Latest(task.ID) // finding the task has just read it
	if record.State.Live() {
		s.Cards.NoteLook(task.ID)
		defer s.Cards.NoteLook(task.ID) // at the replies that came meanwhile
	}
	detached, err = s.Sessions.AttachUntil(ctx, task.ID, s.DetachKey, in, out)
	return detached, s.explainNotLive(task, err)
}
