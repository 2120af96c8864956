// Package feedback sends a code review to the agent that wrote the work: all that is new in the open threads, as one
// message.
package feedback

import (
	"context"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Service sends reviews.
type Service struct {
	Author  Author
	Board   Board
	Changes Changes
	Threads Threads

	Caller  policy.Caller
	Notices notify.Sink
}

// Author reaches the agent that wrote a task's work.
type Author interface {
	Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
}

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Changes remembers how much of a task's change the person has reviewed.
type Changes interface {
	FinishReview(ctx context.Context, name string, seen changes.DiffSpan) (changes.FinishedReview, error)
}

// Threads holds the threads, and knows what of them was sent.
type Threads interface {
	NoteSent(task schema.TaskID, in session.MessageID, events ...schema.EventID) error
	Of(ctx context.Context, task *gitboard.Task) []view.Thread
}

// SendOptions says what to send.
type SendOptions struct {
	// Again sends every open thread, even one that holds nothing new.
	Again bool
	// Seen is the diff that the person has read. By default, that is the change as it is now.
	Seen changes.DiffSpan
}

// SentReview says what was sent, and to whom.
type SentReview struct {
	Task schema.TaskID `json:"task"`
	// Threads is empty, and Told is nil, if there was nothing to send.
	Threads []view.Thread `json:"threads"`
	Told    *author.Told  `json:"told"`
	// Open counts the open threads, sent now or not.
	Open int `json:"open"`
}

// Send gives a task's author the open threads that hold something new. A person's review ends with that.
// An agent may not send: what teammates wrote reaches an agent only by this person's consent.
func (s *Service) Send(ctx context.Context, name string, options SendOptions) (SentReview, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return SentReview{}, err
	}
	if s.Caller.IsAgent() {
		return SentReview{}, s.Caller.NeedsPerson(schema.OpReview.On(task.ID).With("send", ""))
	}
	open := slices.DeleteFunc(s.Threads.Of(ctx, task), func(t view.Thread) bool { return t.Resolved })
	sent := SentReview{Task: task.ID, Open: len(open)}
	sent.Threads = slices.DeleteFunc(open, func(t view.Thread) bool { return !t.Unsent && !options.Again })
	if len(sent.Threads) == 0 {
		return sent, nil
	}
	text := batch(task.ID, sent.Threads)
	if len(text) > schema.MaxTextBytes {
		return SentReview{}, schema.Conflict.Errorf("", "the open threads are over a message's limit of 1 MiB; "+
			"resolve some, or with %s ask the agent to read them itself", schema.OpSend.On(task.ID, "TEXT"))
	}
	if s.Caller.IsPerson() {
		// First, so that what the agent does about the threads is new to the person.
		if _, err := s.Changes.FinishReview(ctx, string(task.ID), options.Seen); err != nil {
			s.Notices.Warnf("the diff is not marked as reviewed: %v", err)
		}
	}
	told, err := s.Author.Tell(ctx, task.ID, text)
	if err != nil {
		return SentReview{}, err
	}
	sent.Told = &told
	var events []schema.EventID
	for i := range sent.Threads {
		events = append(events, sent.Threads[i].News...)
		sent.Threads[i].Unsent = false
	}
	if err := s.Threads.NoteSent(task.ID, told.Message, events...); err != nil {
		s.Notices.Warnf("the threads were sent, but will still show as not sent: %v", err)
	}
	return sent, nil
}
