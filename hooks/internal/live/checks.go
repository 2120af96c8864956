package live

import (
	"context"
	"slices"
	"time"

	"kangentic/gitboard/watch"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

const (
	// codePoll is how often the files of a worktree with a result are looked at. To watch them would take a watch for
	// each of their folders.
	codePoll = time.Second
	// restFactor makes that take a twentieth of the time at most. Large worktrees then take turns.
	restFactor = 20
)

// checked follows the tasks whose checks can change with no file of ours: by an edit in a worktree, or a kill.
type checked struct {
	store   checkstate.Store
	memory  *checkstate.Memory
	running []schema.TaskID
	// nextPoll outlasts a look, so that a busy board cannot put it off for ever.
	nextPoll time.Time
}

func newChecked() *checked { return &checked{memory: checkstate.NewMemory()} }

// beginLook lends the memory to a project, until end is called.
func (c *checked) beginLook(rooms *open.Rooms) (end func()) {
	c.store = rooms.CheckStates.Store
	c.running = nil
	rooms.Cards.CheckMemory = c.memory
	return func() {
		rooms.Cards.CheckMemory = nil
		c.memory.Sweep()
	}
}

func (c *checked) add(id schema.TaskID, checks *view.Checks) {
	if checks.Is(view.ChecksRunning) {
		c.running = append(c.running, id)
	}
}

// wait is the watcher's Wait, which also ends when one of the tasks' checks may have changed.
func (c *checked) wait(ctx context.Context, watcher *watch.Watcher) bool {
	if c.memory.IsEmpty() && len(c.running) == 0 {
		return watcher.Wait(ctx)
	}
	for {
		if !time.Now().Before(c.nextPoll) && c.poll() {
			return ctx.Err() == nil
		}
		untilPoll, cancel := context.WithDeadline(ctx, c.nextPoll)
		changed := watcher.Wait(untilPoll)
		isTimeToPoll := untilPoll.Err() != nil && ctx.Err() == nil
		cancel()
		if changed || !isTimeToPoll {
			return changed
		}
	}
}

// poll reports whether any checks may have changed.
func (c *checked) poll() bool {
	began := time.Now()
	edited := c.memory.Recheck(c.store, codePoll/restFactor)
	c.nextPoll = time.Now().Add(max(codePoll, restFactor*time.Since(began)))
	hasEnded := func(id schema.TaskID) bool { return !c.store.IsRunning(id) }
	return edited || slices.ContainsFunc(c.running, hasEnded)
}
