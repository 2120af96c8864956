package agent

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Comment adds a remark to a task. If an agent has picked the task up in this clone, it is told once it is idle.
func (s *Service) Comment(ctx context.Context, name, text string) (view.Task, error) {
	var comment schema.Event
	task, _, err := s.Edit.Amend(ctx, name, func(d *gitboard.Draft, id schema.TaskID) error {
		if err := d.Comment(id, text); err != nil {
			return err
		}
		comment = d.Events()[0]
		return nil
	})
	if err != nil {
		return task, err
	}
	if task.Session == nil || s.Caller.OwnsTask(task.ID) {
		return task, nil
	}
	// The comment is on the board whatever becomes of this.
	if err := s.queueComment(ctx, task, comment); err != nil {
		s.Notices.Warnf("the task's agent is not told of the comment: %v", err)
	}
	return task, nil
}

func (s *Service) queueComment(ctx context.Context, task view.Task, comment schema.Event) error {
	message := automation.Message{
		Task:    task.ID,
		Session: task.Session.ID,
		From:    s.Caller.Sender(),
		Comment: comment.ID,
		Text:    comment.Text,
	}
	message, err := s.messageLog(task.ID).Admit(message, s.Now())
	if err != nil {
		return err
	}
	if message.Status == automation.Refused {
		return errors.New(message.Detail)
	}
	return s.PassOnComments(ctx, task.ID)
}

// PassOnComments gives the live session the comments that wait for it. Only this clone's commands write the
// log that lists them, so nothing that came through git is ever typed. A supervisor takes each id once.
func (s *Service) PassOnComments(ctx context.Context, id schema.TaskID) error {
	waiting, err := s.waitingComments(id)
	if err != nil || len(waiting) == 0 {
		return err
	}
	task, err := s.Board.Find(ctx, string(id))
	if err != nil {
		return err
	}
	for _, message := range waiting {
		err := s.passOn(ctx, task, message)
		if err != nil && !errors.Is(err, session.ErrNotLive) {
			return err
		}
	}
	return nil
}

// waitingComments lists the comments that are queued for a task's live session, if it has one.
func (s *Service) waitingComments(id schema.TaskID) ([]automation.Message, error) {
	messages, err := s.messageLog(id).Read()
	if err != nil {
		return nil, err
	}
	record, _, err := s.Sessions.Latest(id)
	if err != nil || !record.State.Live() {
		return nil, err
	}
	var waiting []automation.Message
	for _, message := range messages {
		if message.Comment != "" && message.Status == automation.Queued && message.Session == record.ID {
			waiting = append(waiting, message)
		}
	}
	return waiting, nil
}

func (s *Service) passOn(ctx context.Context, task *gitboard.Task, message automation.Message) error {
	for _, comment := range task.Comments {
		if comment.ID == message.Comment {
			text := transition.FollowUp(comment.Author, comment.Text)
			return s.Sessions.Enqueue(ctx, task.ID, session.Message{ID: message.ID, Text: text, When: session.WhenIdle})
		}
	}
	return s.messageLog(task.ID).Settle(message.ID, automation.Undelivered, "the comment was taken back")
}
