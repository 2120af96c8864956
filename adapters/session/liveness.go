package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// A supervisor holds its task's live lock exclusively. Everybody else only ever
// shares it, so one probe is never mistaken for a supervisor by another. Acting
// on "no supervisor" takes the gate and a second probe, because a supervisor
// holds the gate from before it creates the lock until it has saved its record.

const (
	lockRetry      = 5 * time.Millisecond
	reasonOrphaned = "its supervisor was killed, or the machine restarted"
)

type liveness int

const (
	absent liveness = iota
	supervised
	abandoned // the supervisor died without tidying up
)

func (s *Store) probe(task schema.TaskID) (liveness, error) {
	lock := flock.New(s.livePath(task), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, nil
	case err != nil:
		return absent, fmt.Errorf("check the session of task %s: %w", task, err)
	case free:
		return abandoned, lock.Close()
	}
	return supervised, nil
}

// awaitRelease waits for a supervisor that is on its way out.
func (s *Store) awaitRelease(ctx context.Context, task schema.TaskID) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	lock := flock.New(s.livePath(task), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryRLockContext(ctx, lockRetry); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("wait for the session of task %s to end: %w", task, err)
	}
	return lock.Close()
}

func (s *Store) enterGate(task schema.TaskID) (*flock.Flock, error) {
	for {
		if err := os.MkdirAll(s.taskPath(task, ""), privateDir); err != nil {
			return nil, fmt.Errorf("create the session folder: %w", err)
		}
		gate := flock.New(s.taskPath(task, "gate"))
		if err := gate.Lock(); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("lock the sessions of task %s: %w", task, err)
		}
		// A first start that fails removes the folder, gate and all.
		held, err := gate.Stat()
		if current, statErr := os.Stat(gate.Path()); err == nil && statErr == nil && os.SameFile(held, current) {
			return gate, nil
		}
		if err := errors.Join(err, gate.Close()); err != nil {
			return nil, fmt.Errorf("lock the sessions of task %s: %w", task, err)
		}
	}
}

// Sweep suspends the sessions whose supervisors have died, ends the processes
// that they left, and returns them. Its cost depends only on how many sessions are live.
func (s *Store) Sweep() ([]Record, error) {
	tasks, err := s.tasksIn("live")
	problems := []error{err}
	var swept []Record
	for _, task := range tasks {
		record, ok, err := s.sweepTask(task)
		if ok {
			swept = append(swept, record)
		}
		problems = append(problems, err)
	}
	return swept, errors.Join(problems...)
}

func (s *Store) sweepTask(task schema.TaskID) (record Record, swept bool, err error) {
	if status, err := s.probe(task); status != abandoned {
		return Record{}, false, err
	}
	gate, err := s.enterGate(task)
	if err != nil {
		return Record{}, false, err
	}
	defer func() { _ = gate.Close() }()
	return s.sweepInGate(task)
}

func (s *Store) sweepInGate(task schema.TaskID) (record Record, swept bool, err error) {
	if status, err := s.probe(task); status != abandoned {
		return Record{}, false, err
	}
	state, found, err := s.latest(task)
	if err != nil {
		return Record{}, false, err
	}
	var survivors error
	if found && state.Lock == proc.Inode(s.livePath(task)) {
		leftovers := processTree(state.Life, 0, func() []int { return []int{os.Getpid()} })
		if leftovers.HoldsSelf() {
			proc.OutliveParent()
		}
		survivors = leftovers.End()
		removeSocket(state.Socket)
	}
	swept = state.State.Live()
	if swept {
		state.Record = orphaned(state.Record)
		if err := save(s.latestPath(task), state); err != nil {
			return Record{}, false, err
		}
	}
	if err := os.Remove(s.livePath(task)); !errors.Is(err, fs.ErrNotExist) {
		survivors = errors.Join(survivors, err)
	}
	return state.Record, swept, survivors
}

func orphaned(record Record) Record {
	record.State = schema.SessionSuspended
	record.Reason = reasonOrphaned
	record.Cause = ""
	record.UpdatedAt = now()
	return record
}

func now() time.Time { return time.Now().UTC() }
