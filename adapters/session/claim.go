package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/adapters/session/internal/queue"
	"kangentic/schema"
)

// A claim is what makes a process the supervisor of a task: the live lock, the socket and a place in the queue.
type claim struct {
	files folder
	here  folder // see supervisor
	locks locks
	task  schema.TaskID

	place    *queue.Place
	liveLock *flock.Flock
	listener *net.UnixListener

	undo []func() // what take has to reverse if it fails, in the order in which it was done
}

// take claims the task, and calls begin with the session's first state, all under the start lock.
// If either fails, the store is put back as it was.
func (c *claim) take(
	ctx context.Context, spec Spec, id schema.SessionID, begin func(state saved, whyQueued string) error,
) error {
	startLock, err := c.locks.lockStart(c.task)
	if err != nil {
		return err
	}
	defer func() { _ = startLock.Close() }()
	if err := c.locks.ensureNoSupervisor(ctx, c.task); err != nil {
		return err
	}
	state, whyQueued, err := c.acquire(spec, id)
	if err != nil {
		c.rollBack()
		return err
	}
	if err := begin(state, whyQueued); err != nil {
		c.rollBack()
		return err
	}
	return nil
}

func (c *claim) onFailure(undo func()) { c.undo = append(c.undo, undo) }

func (c *claim) rollBack() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
}

func (c *claim) acquire(spec Spec, id schema.SessionID) (state saved, whyQueued string, err error) {
	previous, hadSession, err := c.files.latest(c.task)
	if err != nil {
		return saved{}, "", err
	}
	if !hadSession {
		c.onFailure(func() {
			_ = os.Remove(c.files.startLock(c.task))
			_ = os.Remove(c.files.taskDir(c.task))
		})
	}
	state, err = firstState(c.files, spec, id, previous)
	if err != nil {
		return saved{}, "", err
	}

	c.place, whyQueued, err = queue.Join(spec.Limits, state.StartID, previous.StartID)
	if err != nil {
		return saved{}, "", err
	}
	c.onFailure(c.place.Leave)

	sessionDir := c.files.sessionDir(c.task, id)
	if err := os.Mkdir(sessionDir, privateDir); err == nil { // a resumed session has one already
		c.onFailure(func() { _ = os.RemoveAll(sessionDir) })
	}

	if err := c.lockLive(); err != nil {
		return saved{}, "", fmt.Errorf("lock the session: %w", err)
	}
	c.onFailure(c.release)

	c.listener, err = listen(c.files.socket(c.task))
	if err != nil {
		return saved{}, "", err
	}
	state.Socket = c.listener.Addr().String()
	state.Lock = proc.Inode(c.liveLock.Path())
	if err := logTo(c.files.logFile(c.task, id)); err != nil {
		return saved{}, "", fmt.Errorf("open the supervisor's log: %w", err)
	}

	if hadSession && previous.ID != id {
		if err := save(c.files.archiveFile(c.task, previous.ID), previous); err != nil {
			return saved{}, "", err
		}
	}
	c.onFailure(func() { c.restoreLatest(previous, hadSession) })
	return state, whyQueued, nil
}

func (c *claim) lockLive() error {
	if err := os.MkdirAll(c.files.liveDir(), privateDir); err != nil {
		return err
	}
	c.liveLock = flock.New(c.files.liveLock(c.task))
	return c.liveLock.Lock()
}

func (c *claim) restoreLatest(previous saved, hadSession bool) {
	if !hadSession {
		_ = os.Remove(c.files.latestFile(c.task))
		return
	}
	if err := save(c.files.latestFile(c.task), previous); err != nil {
		log.Print(err)
	}
}

// release gives the task up. The live lock goes last, since that lets the next supervisor in.
func (c *claim) release() {
	c.place.Leave()
	if c.listener != nil {
		removeSocket(c.listener.Addr().String())
	}
	_ = os.Remove(c.here.liveLock(c.task))
	_ = c.liveLock.Close()
}

// firstState is the record of a new start, with what a resumed session keeps from its earlier ones.
func firstState(files folder, spec Spec, id schema.SessionID, latest saved) (saved, error) {
	earlier := latest
	if latest.ID != id {
		archived, _, err := load(files.archiveFile(spec.Task, id))
		if err != nil {
			return saved{}, err
		}
		earlier = archived
	}
	record := Record{
		ID:           id,
		Task:         spec.Task,
		Track:        cmp.Or(spec.Track, schema.MainTrack),
		Branch:       spec.Branch,
		Agent:        spec.Agent.Name,
		Dir:          spec.Dir,
		Run:          spec.Run,
		Permission:   spec.Permission,
		Model:        spec.Model,
		Effort:       spec.Effort,
		ApprovePlans: spec.ApprovePlans,
		Untaken:      untakenOf(spec),
		StartedAt:    now(),
	}
	var account adapters.Account
	if earlier.Agent == record.Agent {
		account = earlier.Account
		record.StartedOverFrom = earlier.StartedOverFrom
		record.Conversation = earlier.Conversation
		record.HistoryFile = earlier.HistoryFile
		record.inheritTurn(earlier.Record)
		record.Turns = earlier.Turns
		record.StartedAt = earlier.StartedAt
		record.Recent = earlier.Recent
		record.ActiveModel = earlier.ActiveModel
		record.Command = earlier.Command
		record.Usage = earlier.Usage
		record.ContextPercent = earlier.ContextPercent
	}
	return saved{Record: record, StartID: schema.RandomID(16), Queue: spec.Limits.Dir, Account: account}, nil
}

// logTo appends this process's standard error to a file.
func logTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, privateFile)
	if err != nil {
		return err
	}
	err = proc.RedirectStderr(file)
	return errors.Join(err, file.Close())
}
