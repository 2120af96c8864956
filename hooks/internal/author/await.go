package author

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/watch"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// TurnEnd says how the turn that a text began has ended.
type TurnEnd struct {
	How Ending `json:"how"`
	// Detail is the agent's reply if it is Done, and otherwise the reason.
	Detail string `json:"detail,omitempty"`
}

// Ending is one way in which the wait for a turn ends.
type Ending string

const (
	// Done is a turn that the agent ended itself. That says nothing of whether it did what it was asked.
	Done Ending = "done"
	// Failed is a turn that was interrupted or ended in an error, or a text that the agent did not take.
	Failed Ending = "failed"
	// Waiting is an agent that has stopped at a question for a person. It goes on once that is answered.
	Waiting Ending = "waiting"
	// Stopped is a session that was paused, or ended by a move, before it had answered.
	Stopped Ending = "stopped"
)

// logDelay is the longest that a supervisor takes to log what became of a message, unless it has been killed.
const logDelay = 5 * time.Second

// Await returns when the author has answered a text, or will not without a person. A queued author is waited for.
// If ctx ends first, the agent keeps the text. The caller must not hold the task's lock.
func (s *Service) Await(ctx context.Context, told Told) (TurnEnd, error) {
	record, err := s.awaitRest(ctx, told)
	if err != nil {
		return TurnEnd{}, err
	}
	switch {
	case asksPerson(record):
		return TurnEnd{How: Waiting, Detail: record.Reason}, nil
	case record.State == schema.SessionFailed:
		return TurnEnd{How: Failed, Detail: record.Reason}, nil
	case slices.Contains(record.Untaken, told.Message):
		return stopped(record), nil
	}
	message, err := s.awaitLog(ctx, told)
	if err != nil {
		return TurnEnd{}, err
	}
	if message.Status == automation.Undelivered {
		return TurnEnd{How: Failed, Detail: message.Detail}, nil
	}
	return endOfTurn(record), nil
}

// awaitRest returns the author's record once it has nothing more to do by itself.
func (s *Service) awaitRest(ctx context.Context, told Told) (session.Record, error) {
	rests := func(r session.Record) bool {
		hasAnswered := r.State == schema.SessionIdle && !slices.Contains(r.Untaken, told.Message)
		return r.ID != told.Session || hasAnswered || asksPerson(r)
	}
	for {
		record, err := s.Sessions.Wait(ctx, told.Task, rests)
		if err == nil && record.ID == told.Session {
			return record, nil
		}
		if err != nil && !errors.Is(err, session.ErrNotLive) {
			return record, err
		}
		after, err := s.afterMove(told)
		if err != nil {
			return after, err
		}
		// The record of a supervisor that was killed stays live until the next command sweeps it.
		restarted := after.State.Live() && after.UpdatedAt.After(record.UpdatedAt)
		if restarted {
			continue
		}
		if record.ID == told.Session {
			return record, nil
		}
		return after, nil
	}
}

// afterMove reads the author's record once any move has finished, since a move may stop it only to start it again.
func (s *Service) afterMove(told Told) (session.Record, error) {
	var found session.Record
	err := s.TaskLocks.With(told.Task, func(*tasklock.Held) error {
		records, err := s.Sessions.History(told.Task)
		for _, record := range records {
			if record.ID == told.Session {
				found = record
			}
		}
		return err
	})
	return found, err
}

// awaitLog returns the log's entry for the text. Only that tells a text that was taken from one that was given up.
func (s *Service) awaitLog(ctx context.Context, told Told) (automation.Message, error) {
	watcher, err := watch.New(watch.Options{})
	if err != nil {
		return automation.Message{}, err
	}
	defer watcher.Close()
	if err := watcher.Follow(watch.Set{Files: []string{s.Clone.Home.Messages(told.Task)}}); err != nil {
		return automation.Message{}, err
	}
	limited, cancel := context.WithTimeout(ctx, logDelay)
	defer cancel()
	for watcher.Wait(limited) {
		messages, err := automation.OpenMessageLog(s.Clone.Home, told.Task).Read()
		if err != nil {
			return automation.Message{}, err
		}
		for _, message := range messages {
			if message.ID == told.Message && message.Status != automation.Queued {
				return message, nil
			}
		}
	}
	return automation.Message{}, ctx.Err()
}

func endOfTurn(record session.Record) TurnEnd {
	exitedWell := record.ExitCode != nil && *record.ExitCode == 0
	switch {
	case record.LastTurn == session.TurnOver, exitedWell:
		return TurnEnd{How: Done, Detail: record.LastMessage}
	case record.State == schema.SessionIdle:
		return TurnEnd{How: Failed, Detail: cmp.Or(record.Reason, "the turn ended without an answer")}
	}
	return stopped(record)
}

func stopped(record session.Record) TurnEnd {
	return TurnEnd{How: Stopped, Detail: cmp.Or(record.Reason, "its session ended")}
}

// asksPerson is false for a session that only waits to try an overloaded model again.
func asksPerson(record session.Record) bool {
	return record.State == schema.SessionWaiting && record.RetryAt.IsZero()
}

// Sentence says how the turn ended, to follow the words "its agent".
func (e TurnEnd) Sentence() string {
	switch e.How {
	case Waiting:
		return "waits for a person: " + e.Detail
	case Stopped:
		return "was stopped before it had answered: " + e.Detail
	case Failed:
		return "failed: " + e.Detail
	}
	return "has answered"
}
