package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Peek returns a task's screen as plain text; for a session that has ended, its last screen.
func (s *Store) Peek(ctx context.Context, task schema.TaskID) (string, error) {
	answer, err := s.supervisors.call(ctx, task, request{Op: opPeek}, nil)
	if !errors.Is(err, ErrNotLive) {
		return answer.Text, err
	}
	record, found, err := s.Latest(task)
	if err != nil {
		return "", err
	}
	if !found {
		return "", notLive(task)
	}
	screen, err := os.ReadFile(s.files.screenFile(task, record.ID))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the last screen: %w", err)
	}
	return string(screen), nil
}

// Scrollback is Peek, with the lines that have left the screen before it.
func (s *Store) Scrollback(ctx context.Context, task schema.TaskID) (string, error) {
	answer, err := s.supervisors.call(ctx, task, request{Op: opScrollback}, nil)
	if !errors.Is(err, ErrNotLive) {
		return answer.Text, err
	}
	screen, err := s.Peek(ctx, task)
	if err != nil {
		return "", err
	}
	record, _, err := s.Latest(task)
	if err != nil {
		return "", err
	}
	above, err := private.Read(s.files.scrollbackFile(task, record.ID))
	return string(above) + screen, err
}

// Mirror calls show with what Peek would return, now and at each change, until ctx or the agent ends.
func (s *Store) Mirror(ctx context.Context, task schema.TaskID, show func(screen string)) error {
	last, err := s.supervisors.call(ctx, task, request{Op: opMirror}, func(frame reply) bool {
		show(frame.Text)
		return true
	})
	screen := last.Text
	if errors.Is(err, ErrNotLive) {
		screen, err = s.Peek(ctx, task)
	}
	if err != nil {
		return err
	}
	show(screen)
	return nil
}

// Wait returns a task's record as soon as it satisfies until. If the session
// ends first, it returns the last record and ErrNotLive.
func (s *Store) Wait(ctx context.Context, task schema.TaskID, until func(Record) bool) (Record, error) {
	var seen Record
	last, err := s.supervisors.call(ctx, task, request{Op: opWatch}, func(change reply) bool {
		seen = *change.Record
		return !until(seen)
	})
	ended := errors.Is(err, ErrNotLive)
	if last.Final && last.Record != nil {
		seen = *last.Record
	} else if ended {
		stored, found, loadErr := s.Latest(task)
		if loadErr != nil {
			return Record{}, loadErr
		}
		if !found {
			return Record{}, err
		}
		seen = stored
		if seen.State.Live() {
			seen = orphaned(seen) // as the next Sweep will record it
		}
	}
	if ended && until(seen) {
		return seen, nil
	}
	return seen, err
}
