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

const (
	lockRetry      = 5 * time.Millisecond
	reasonOrphaned = "its supervisor was killed, or the machine restarted"
)

// locks tells whether a task has a supervisor, and tidies up after one that died. Each task has two locks.
//
// A supervisor holds the live lock exclusively. Everybody else only ever shares it, so one probe is never mistaken
// for a supervisor by another. Acting on "no supervisor" takes the start lock and a second probe, because a supervisor
// holds the start lock from before it creates the live lock until it has saved its record.
type locks struct {
	files folder
}

type liveness int

const (
	absent liveness = iota
	supervised
	abandoned // the supervisor died without tidying up
)

func (l locks) probe(task schema.TaskID) (liveness, error) {
	lock := flock.New(l.files.liveLock(task), flock.SetFlag(os.O_RDONLY))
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
func (l locks) awaitRelease(ctx context.Context, task schema.TaskID) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	lock := flock.New(l.files.liveLock(task), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryRLockContext(ctx, lockRetry); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("wait for the session of task %s to end: %w", task, err)
	}
	return lock.Close()
}

// lockStart takes a task's start lock. A first start that fails removes the task's folder with
// that lock's file in it, so whoever was waiting for the lock has to try again.
func (l locks) lockStart(task schema.TaskID) (*flock.Flock, error) {
	for {
		if err := os.MkdirAll(l.files.taskDir(task), privateDir); err != nil {
			return nil, fmt.Errorf("create the session folder: %w", err)
		}
		lock := flock.New(l.files.startLock(task))
		err := lock.Lock()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("lock the sessions of task %s: %w", task, err)
		}
		inPlace, err := isInPlace(lock)
		if inPlace {
			return lock, nil
		}
		if err := errors.Join(err, lock.Close()); err != nil {
			return nil, fmt.Errorf("lock the sessions of task %s: %w", task, err)
		}
	}
}

// isInPlace reports whether the locked file is still the one at its path.
func isInPlace(lock *flock.Flock) (bool, error) {
	held, err := lock.Stat()
	if err != nil {
		return false, err
	}
	current, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, current), nil
}

// Sweep suspends the sessions whose supervisors have died, ends the processes
// that they left, and returns them. Its cost depends only on how many sessions are live.
func (s *Store) Sweep() ([]Record, error) {
	tasks, err := tasksIn(s.files.liveDir())
	if err != nil {
		return nil, err
	}
	var records []Record
	var problems []error
	for _, task := range tasks {
		record, swept, err := s.locks.sweep(task)
		if swept {
			records = append(records, record)
		}
		problems = append(problems, err)
	}
	return records, errors.Join(problems...)
}

// sweep is Sweep for one task. It can suspend a session and yet fail to end its processes.
func (l locks) sweep(task schema.TaskID) (record Record, swept bool, err error) {
	if status, err := l.probe(task); status != abandoned {
		return Record{}, false, err
	}
	startLock, err := l.lockStart(task)
	if err != nil {
		return Record{}, false, err
	}
	defer func() { _ = startLock.Close() }()
	return l.sweepLocked(task)
}

// sweepLocked is sweep for a caller that holds the start lock.
func (l locks) sweepLocked(task schema.TaskID) (record Record, swept bool, err error) {
	if status, err := l.probe(task); status != abandoned {
		return Record{}, false, err
	}
	state, found, err := l.files.latest(task)
	if err != nil {
		return Record{}, false, err
	}
	var cleanupErr error
	if found && state.Lock == proc.Inode(l.files.liveLock(task)) {
		cleanupErr = endLeftovers(state)
	}
	swept = state.State.Live()
	if swept {
		state.Record = orphaned(state.Record)
		if err := save(l.files.latestFile(task), state); err != nil {
			return Record{}, false, err
		}
	}
	if err := os.Remove(l.files.liveLock(task)); !errors.Is(err, fs.ErrNotExist) {
		cleanupErr = errors.Join(cleanupErr, err)
	}
	return state.Record, swept, cleanupErr
}

// endLeftovers ends the processes of a dead supervisor, except for this one, and removes its socket.
func endLeftovers(state saved) error {
	leftovers := processTree(state.StartID, 0, func() []int { return []int{os.Getpid()} })
	if leftovers.HoldsSelf() {
		proc.OutliveParent()
	}
	err := leftovers.End()
	removeSocket(state.Socket)
	return err
}

// ensureNoSupervisor, with the start lock held, waits for a supervisor that is ending and sweeps one that died.
// It fails with ErrLive if one is running.
func (l locks) ensureNoSupervisor(ctx context.Context, task schema.TaskID) error {
	status, err := l.probe(task)
	if err != nil {
		return err
	}
	state, _, err := l.files.latest(task)
	if err != nil {
		return err
	}
	if status == supervised {
		if state.State.Live() {
			return schema.Conflict.Errorf("", "task %s: %w; see it with %s, or stop it with %s",
				task, ErrLive, schema.OpAttach.Action(), schema.OpPause.Action())
		}
		if err := l.awaitRelease(ctx, task); err != nil {
			return err
		}
	}
	_, _, err = l.sweepLocked(task)
	return err
}

// orphaned returns a live record as it stands once its supervisor has died.
func orphaned(record Record) Record {
	interruption(reasonOrphaned).applyTo(&record)
	return record
}

func now() time.Time { return time.Now().UTC() }
