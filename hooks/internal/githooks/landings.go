package githooks

import (
	"context"
	"time"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/githook"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/open"
	"kangentic/worktrees"
)

// recordLandings records the work that a merge, a pull or a commit has brought into a base. Git waits meanwhile, so it
// leaves that to the next sync in a clone that has worked on no task, or whose board stays locked: whatever ran git may
// be holding that lock.
func recordLandings(ctx context.Context, r *repo.Repo, call githook.Call, notices notify.Sink) error {
	if !call.AddsCommits(r) {
		return nil
	}
	worked, err := worktrees.New(r, worktrees.Options{}).Tasks()
	if err != nil || len(worked) == 0 {
		return err
	}
	if !comesFree(r.Home().Board().Lock()) {
		return nil
	}
	rooms, err := open.LoadRepo(ctx, r, open.Options{OnNotice: notices.Tell})
	if err != nil {
		return err
	}
	defer rooms.Close()
	_, err = rooms.Landings.RecordAll(ctx)
	return err
}

// comesFree waits a little for a lock, which another command usually holds for a moment only.
func comesFree(path string) bool {
	const tries, pause = 100, 20 * time.Millisecond
	for range tries {
		unlock, free, err := private.TryLock(path)
		if err != nil {
			return false
		}
		unlock()
		if free {
			return true
		}
		time.Sleep(pause)
	}
	return false
}
