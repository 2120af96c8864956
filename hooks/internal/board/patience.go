package board

import (
	"context"
	"errors"
	"os"
	"time"

	"kangentic/gitboard"
	"kangentic/schema"
)

// unreadableError is a failure before the board could be looked at, so nothing was decided or recorded.
type unreadableError struct{ error }

func (e unreadableError) Unwrap() error { return e.error }

// IsUnreadable reports whether an error only says that the board could not be read. The same work may succeed later.
func IsUnreadable(err error) bool {
	_, unreadable := errors.AsType[unreadableError](err)
	return unreadable
}

// Patience is how much longer a process waits, in all, for a board that cannot be read.
// A person's command has none, since they can give it again.
type Patience struct{ Left time.Duration }

// CheckReadable says why the board cannot be read, if it cannot.
func (s *Service) CheckReadable(ctx context.Context) error {
	return s.View(ctx, func(*gitboard.Board) error { return nil })
}

// whenReadable calls try, which reports whether it got as far as the board. It tries again while it has patience.
func (s *Service) whenReadable(ctx context.Context, try func() (reached bool, err error)) error {
	for tries := 0; ; tries++ {
		reached, err := try()
		if reached || err == nil {
			return err
		}
		if s.Patience == nil || schema.KindOf(err) == schema.ErrorOutdated {
			return unreadableError{err}
		}
		if tries == 0 {
			s.Notices.Warnf("the board cannot be read, so this waits for it: %v", err)
		}
		if !s.pause(ctx) {
			return unreadableError{err}
		}
	}
}

// pause waits a little, and reports whether another try is worthwhile.
func (s *Service) pause(ctx context.Context) bool {
	const length = 250 * time.Millisecond
	if s.Patience.Left <= 0 {
		return false
	}
	s.Patience.Left -= length
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
	}
	// In a clone that has been deleted or moved, another try would make its folder anew.
	_, err := os.Stat(s.Clone.Home.Clone.IDFile())
	return !errors.Is(err, os.ErrNotExist)
}
