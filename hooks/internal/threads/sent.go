package threads

import (
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// sending is a line of this clone's list of what a task's agent was given. Like the conversation, it is not shared.
type sending struct {
	// Message is empty for what the agent wrote itself.
	Message session.MessageID `json:"message,omitempty"`
	Events  []schema.EventID  `json:"events"`
}

func (s *Service) sendings(task schema.TaskID) private.Lines[sending] {
	return private.Lines[sending](s.Clone.Home.Reviews().SentComments(task))
}

// sent returns the events that the task's agent knows of, or is about to. What cannot be read is only sent again.
func (s *Service) sent(task schema.TaskID) map[schema.EventID]bool {
	sendings, err := s.sendings(task).Read()
	s.Notices.Warn(err)
	if len(sendings) == 0 {
		return nil
	}
	lost := s.lostMessages(task)
	sent := map[schema.EventID]bool{}
	for _, sending := range sendings {
		for _, id := range sending.Events {
			sent[id] = sent[id] || !lost[sending.Message]
		}
	}
	return sent
}

// lostMessages returns the messages that never reached the agent, such as one that still waited when it was stopped.
func (s *Service) lostMessages(task schema.TaskID) map[session.MessageID]bool {
	messages, err := automation.OpenMessageLog(s.Clone.Home, task).Read()
	s.Notices.Warn(err)
	records, err := s.Sessions.History(task)
	s.Notices.Warn(err)
	lost := map[session.MessageID]bool{}
	for _, message := range messages {
		// A supervisor that was killed has not logged what became of its messages.
		endedWithout := func(r session.Record) bool { return !r.State.Live() && slices.Contains(r.Untaken, message.ID) }
		stranded := message.Status == automation.Queued && slices.ContainsFunc(records, endedWithout)
		// A session that is resumed is given what the last one left.
		waitsFor := func(r session.Record) bool { return r.State.Live() && slices.Contains(r.Untaken, message.ID) }
		failed := stranded || message.Status == automation.Undelivered
		lost[message.ID] = failed && !slices.ContainsFunc(records, waitsFor)
	}
	return lost
}

// Stranded returns the messages with a task's threads that never reached its agent.
func (s *Service) Stranded(task schema.TaskID) ([]session.MessageID, error) {
	sendings, err := s.sendings(task).Read()
	lost := s.lostMessages(task)
	var stranded []session.MessageID
	for _, sending := range sendings {
		if lost[sending.Message] {
			stranded = append(stranded, sending.Message)
		}
	}
	return stranded, err
}

// NoteSent records that a message gives the task's agent these events of its threads.
func (s *Service) NoteSent(task schema.TaskID, in session.MessageID, events ...schema.EventID) error {
	if len(events) == 0 {
		return nil
	}
	return s.sendings(task).Append(sending{Message: in, Events: events})
}

// noteOwnAnswers keeps the agent that does the work from being sent its own replies. A reviewer has a track of its own.
func (s *Service) noteOwnAnswers(task schema.TaskID, events []schema.Event) error {
	if !s.Caller.OwnsTask(task) {
		return nil
	}
	records, err := s.Sessions.History(task)
	isAuthor := func(r session.Record) bool { return r.ID == s.Caller.Session && r.Track == schema.MainTrack }
	if !slices.ContainsFunc(records, isAuthor) {
		return err
	}
	var answers []schema.EventID
	for _, e := range events {
		if e.Thread != "" {
			answers = append(answers, e.ID)
		}
	}
	return s.NoteSent(task, "", answers...)
}
