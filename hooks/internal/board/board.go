// Package board is the one way to read and change the board. So a change is checked against its caller's
// permissions, and no command is silent about a change file that cannot be read.
package board

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service reads and changes the board for one caller.
type Service struct {
	Store    Store
	Inbox    Inbox
	Caller   policy.Caller
	Clone    local.Clone
	Identity local.Identity
	Notices  notify.Sink
	// Patience may be nil.
	Patience *Patience
	// Reported holds the unreadable files that this command has warned of.
	Reported map[store.Problem]bool
}

// View calls read with the board, under the board's lock.
func (s *Service) View(ctx context.Context, read func(*gitboard.Board) error) error {
	defer s.Report(ctx)
	return s.whenReadable(ctx, func() (reached bool, err error) {
		err = s.Store.View(ctx, func(b *gitboard.Board) error {
			reached = true
			return read(b)
		})
		return reached, err
	})
}

// Find returns the task that a person's name for it means.
func (s *Service) Find(ctx context.Context, name string) (*gitboard.Task, error) {
	var task *gitboard.Task
	err := s.View(ctx, func(b *gitboard.Board) (err error) {
		task, err = b.Find(name)
		return err
	})
	return task, err
}

// Update records the events that decide drafts, if the caller is permitted to.
func (s *Service) Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error) {
	permitted := func(d *gitboard.Draft) error {
		if err := decide(d); err != nil {
			return err
		}
		return s.Caller.Permit(d)
	}
	events, err := s.UpdateUnchecked(ctx, permitted, attachments...)
	if err != nil {
		return events, err
	}
	s.Notices.Warn(s.Inbox.MentionAssignments(ctx, events))
	_ = s.Clone.Register() // only other projects' tools miss it, and a home folder may be read-only
	return events, nil
}

// UpdateUnchecked is Update for a command that has checked the caller's permissions itself.
func (s *Service) UpdateUnchecked(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error) {
	author, err := s.Author()
	if err != nil {
		return nil, err
	}
	defer s.Report(ctx)
	var events []schema.Event
	err = s.whenReadable(ctx, func() (reached bool, err error) {
		events, err = s.Store.Update(ctx, author, func(d *gitboard.Draft) error {
			reached = true
			return decide(d)
		}, attachments...)
		return reached, err
	})
	if err != nil {
		return events, err
	}
	if others := s.Store.Adopted(); others > 0 && len(events) > 0 {
		s.Notices.Notef("this task came from the checked-out branch, in a file with %s to other tasks. "+
			"Those now stay on your board too; %s lists the file and how to drop it.",
			gitboard.Count(others, "change"), schema.OpStatus.Action())
	}
	return events, nil
}

// Author is the caller as events name them.
func (s *Service) Author() (gitboard.Author, error) {
	person, err := s.Identity()
	return gitboard.Author{By: person, Actor: s.Caller.Actor, Agent: s.Caller.Agent, Clone: s.Clone.ID}, err
}

// Report passes on what the store found while it followed git. Commit and sync, which use the store itself, call it too.
func (s *Service) Report(ctx context.Context) {
	s.Notices.Warn(s.Inbox.MentionArrivals(context.WithoutCancel(ctx)))
	if count := s.Store.TakeRelisted(); count > 0 {
		s.Notices.Notef("the list of this clone's change files was damaged, so it was made again from %s that it lacked. "+
			"%s lists what is unshared.", gitboard.Count(count, "file"), schema.OpStatus.Action())
	}
	for _, problem := range s.Store.Problems() {
		if !s.Reported[problem] {
			s.Reported[problem] = true
			s.Notices.Warnf("%s is left out of the board: %s", problem.File, problem.Cause)
		}
	}
}
