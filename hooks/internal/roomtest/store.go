package roomtest

import (
	"context"
	"errors"
	"iter"

	"kangentic/gitboard"
	"kangentic/hooks/internal/open"
	"kangentic/schema"
)

// ErrStore is the error of a call that a test has made fail.
var ErrStore = errors.New("the disk has failed")

// Failure says how far a write gets before it fails. A read that fails never sees the board.
type Failure string

const (
	// BeforeDraft fails as a lock that cannot be taken does.
	BeforeDraft Failure = "before the draft"
	// BeforeWrite fails as a full disk does: the drafted events are returned, but are not on the board.
	BeforeWrite Failure = "before the write"
	// AfterWrite fails although the events are on the board.
	AfterWrite Failure = "after the write"
)

// Store is the real store, except that its calls of View and Update fail when a test says so.
type Store struct {
	open.Store

	// callsLeft counts down to the call that fails. At zero, none is to fail.
	callsLeft int
	how       Failure
	staysDown bool

	failed, failedInWrite bool
}

// FailAt makes the nth call from now fail, counting from 1.
func (s *Store) FailAt(n int, how Failure) {
	*s = Store{Store: s.Store, callsLeft: n, how: how}
}

// FailFrom makes the nth call from now fail, and every call after it. The board sees that as a crash.
func (s *Store) FailFrom(n int, how Failure) {
	*s = Store{Store: s.Store, callsLeft: n, how: how, staysDown: true}
}

// Mend lets all further calls through.
func (s *Store) Mend() {
	s.callsLeft = 0
	s.staysDown = false
}

// HasFailed reports whether a call has failed since the last FailAt or FailFrom.
func (s *Store) HasFailed() bool { return s.failed }

// EachFailure yields arguments for FailAt or FailFrom: each call of an operation in turn, and each way in which
// that call can fail. In the last round the operation ends before that call, so nothing fails.
func (s *Store) EachFailure() iter.Seq2[int, Failure] {
	return func(yield func(int, Failure) bool) {
		for call := 1; ; call++ {
			if !yield(call, BeforeDraft) || !s.failed {
				return
			}
			if !s.failedInWrite {
				continue
			}
			if !yield(call, BeforeWrite) || !yield(call, AfterWrite) {
				return
			}
		}
	}
}

// nextCall counts a call, and returns how it fails, or nothing.
func (s *Store) nextCall(isWrite bool) Failure {
	if s.failed && s.staysDown {
		return BeforeDraft
	}
	if s.callsLeft == 0 {
		return ""
	}
	s.callsLeft--
	if s.callsLeft > 0 {
		return ""
	}
	s.failed = true
	s.failedInWrite = isWrite
	return s.how
}

// View implements open.Store.
func (s *Store) View(ctx context.Context, read func(*gitboard.Board) error) error {
	if s.nextCall(false) != "" {
		return ErrStore
	}
	return s.Store.View(ctx, read)
}

// Update implements open.Store.
func (s *Store) Update(
	ctx context.Context, author gitboard.Author, decide func(*gitboard.Draft) error, attachments ...[]byte,
) ([]schema.Event, error) {
	switch s.nextCall(true) {
	case BeforeDraft:
		return nil, ErrStore
	case BeforeWrite:
		return s.draftOnly(ctx, author, decide)
	case AfterWrite:
		events, err := s.Store.Update(ctx, author, decide, attachments...)
		return events, errors.Join(err, ErrStore)
	}
	return s.Store.Update(ctx, author, decide, attachments...)
}

func (s *Store) draftOnly(
	ctx context.Context, author gitboard.Author, decide func(*gitboard.Draft) error,
) ([]schema.Event, error) {
	var drafted []schema.Event
	_, err := s.Store.Update(ctx, author, func(d *gitboard.Draft) error {
		if err := decide(d); err != nil {
			return err
		}
		drafted = d.Events()
		return ErrStore
	})
	return drafted, err
}
