package live

import (
	"context"
	"slices"
	"time"

	"kangentic/gitboard/watch"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// codePoll is how often the files of a worktree with a result are looked at. To watch them would take a watch for
// each of their folders.
const codePoll = time.Second

// checked are the tasks whose checks can change with no file of ours: by an edit in a worktree, or a kill.
type checked struct {
	store checkstate.Store
	// compared have a result that depends on their files.
	compared, running []schema.TaskID
}

func (c *checked) add(id schema.TaskID, checks *view.Checks) {
	switch {
	case checks.Is(view.ChecksRunning):
		c.running = append(c.running, id)
	case checks != nil && checks.FollowsFiles:
		c.compared = append(c.compared, id)
	}
}

// wait is the watcher's Wait, which also ends when one of the tasks' checks may have changed.
func (c *checked) wait(ctx context.Context, watcher *watch.Watcher) bool {
	if len(c.compared) == 0 && len(c.running) == 0 {
		return watcher.Wait(ctx)
	}
	hasEnded := func(id schema.TaskID) bool { return !c.store.IsRunning(id) }
	pause := codePoll
	for {
		untilPoll, cancel := context.WithTimeout(ctx, pause)
		changed := watcher.Wait(untilPoll)
		isTimeToPoll := untilPoll.Err() != nil && ctx.Err() == nil
		cancel()
		if changed || !isTimeToPoll {
			return changed
		}
		began := time.Now()
		if slices.ContainsFunc(c.compared, c.store.FilesChanged) || slices.ContainsFunc(c.running, hasEnded) {
			return true
		}
		const restFactor = 20 // so that very large worktrees cost a twentieth of the time at most
		pause = max(codePoll, restFactor*time.Since(began))
	}
}

// checkedTasks returns those of the last look.
func (f *follower) checkedTasks() *checked {
	tasks := &checked{store: f.checks}
	if f.seen != nil {
		for id, facts := range f.seen.local {
			tasks.add(id, facts.work.Checks)
		}
	}
	return tasks
}
