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
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Service sends reviews.
type Service struct {
	Author  Author
	Board   Board
	Cards   Cards
	Changes Changes
	Threads Threads

	Caller  policy.Caller
	Locks   local.Locks
	Notices notify.Sink
}

// Author reaches the agent that wrote a task's work.
type Author interface {
	CheckOpen(ctx context.Context, id schema.TaskID, landed bool) error
	Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
	Withdraw(id schema.TaskID, messages []session.MessageID) error
}

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Cards presents tasks.
type Cards interface {
	Task(ctx context.Context, id schema.TaskID) (view.Task, error)
}

// Changes remembers how much of a task's change the person has reviewed.
type Changes interface {
	Diff(ctx context.Context, name string, request changes.DiffRequest) (*changes.TaskDiff, error)
	FinishReview(ctx context.Context, name string, seen changes.DiffSpan) (changes.FinishedReview, error)
}

// Threads holds the threads, and knows what of them was sent.
type Threads interface {
	NoteSent(task schema.TaskID, in session.MessageID, events ...schema.EventID) error
	Of(ctx context.Context, task *gitboard.Task) []view.Thread
	Stranded(task schema.TaskID) ([]session.MessageID, error)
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
	unlock, err := s.Locks.Sending(task.ID)
	if err != nil {
		return SentReview{}, err
	}
	defer unlock()
	open := slices.DeleteFunc(s.Threads.Of(ctx, task), func(t view.Thread) bool { return t.Resolved })
	sent := SentReview{Task: task.ID, Open: len(open)}
	sent.Threads = slices.DeleteFunc(open, func(t view.Thread) bool { return !t.Unsent && !options.Again })
	if len(sent.Threads) == 0 {
		return sent, nil
	}
	if err := s.checkOpen(ctx, task.ID); err != nil {
		return SentReview{}, err
	}
	text := batch(task.ID, sent.Threads)
	if len(text) > schema.MaxTextBytes {
		return SentReview{}, schema.Conflict.Errorf("", "the open threads are over a message's limit of 1 MiB; "+
			"resolve some, or with %s ask the agent to read them itself", schema.OpSend.On(task.ID, "TEXT"))
	}
	// The diff is read first, so that what the agent does about the threads is new to the person.
	seen, seenErr := s.spanSeen(ctx, task.ID, options)
	told, err := s.tell(ctx, task.ID, text)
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
	if seenErr == nil && seen.To != "" {
		_, seenErr = s.Changes.FinishReview(context.WithoutCancel(ctx), string(task.ID), seen)
	}
	if seenErr != nil {
		s.Notices.Warnf("the diff is not marked as reviewed: %v", seenErr)
	}
	return sent, nil
}

// checkOpen keeps a review from reopening a finished task.
func (s *Service) checkOpen(ctx context.Context, id schema.TaskID) error {
	task, err := s.Cards.Task(ctx, id)
	if err != nil {
		return err
	}
	return s.Author.CheckOpen(ctx, id, task.Work.State == schema.WorkLanded)
}

// spanSeen returns the diff that a sending marks as reviewed. It is empty unless a person sends.
func (s *Service) spanSeen(ctx context.Context, id schema.TaskID, options SendOptions) (changes.DiffSpan, error) {
	if !s.Caller.IsPerson() {
		return changes.DiffSpan{}, nil
	}
	if options.Seen != (changes.DiffSpan{}) {
		return options.Seen, nil
	}
	diff, err := s.Changes.Diff(ctx, string(id), changes.DiffRequest{})
	if err != nil {
		return changes.DiffSpan{}, err
	}
	return diff.Span, nil
}

// tell gives the author a batch in place of those that it never took, whose open threads the batch holds too.
func (s *Service) tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error) {
	stranded, err := s.Threads.Stranded(id)
	s.Notices.Warn(err)
	if err := s.Author.Withdraw(id, stranded); err != nil {
		return author.Told{}, err
	}
	return s.Author.Tell(ctx, id, text)
}
