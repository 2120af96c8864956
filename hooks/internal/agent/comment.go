package agent

import (
	"context"
	"errors"
	"slices"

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
		err := d.Comment(id, text)
		if err == nil {
			comment = d.Events()[0]
		}
		return err
	})
	if err != nil || task.Session == nil || s.Caller.OwnsTask(task.ID) {
		return task, err
	}
	// The comment is on the board whatever becomes of this.
	followUp, err := s.messageLog(task.ID).Admit(automation.Message{
		Task: task.ID, Session: task.Session.ID, From: s.Caller.Sender(), Comment: comment.ID, Text: comment.Text,
	})
	if err == nil && followUp.Status == automation.Refused {
		err = errors.New(followUp.Detail)
	} else if err == nil {
		err = s.PassOnComments(ctx, task.ID)
	}
	if err != nil {
		s.Notices.Warnf("the task's agent is not told of the comment: %v", err)
	}
	return task, nil
}

// PassOnComments gives the live session the comments that wait for it. Only this clone's commands write the
// log that lists them, so nothing that came through git is ever typed. A supervisor takes each id once.
func (s *Service) PassOnComments(ctx context.Context, id schema.TaskID) error {
	log := s.messageLog(id)
	waiting, logErr := log.Read()
	record, _, err := s.Sessions.Latest(id)
	waiting = slices.DeleteFunc(waiting, func(m automation.Message) bool {
		return m.Comment == "" || m.Status != automation.Queued || m.Session != record.ID
	})
	if err := errors.Join(err, logErr); err != nil || len(waiting) == 0 || !record.State.Live() {
		return err
	}
	task, err := s.Board.Find(ctx, string(id))
	if err != nil {
		return err
	}
	for _, m := range waiting {
		at := slices.IndexFunc(task.Comments, func(c gitboard.Comment) bool { return c.ID == m.Comment })
		if at < 0 {
			err = log.Settle(m.ID, automation.Undelivered, "the comment was taken back")
		} else {
			text := transition.FollowUp(task.Comments[at].Author, task.Comments[at].Text)
			err = s.Sessions.Enqueue(ctx, id, session.Message{ID: m.ID, Text: text, When: session.WhenIdle})
		}
		if err != nil && !errors.Is(err, session.ErrNotLive) {
			return err
		}
	}
	return nil
}
