package repo

import (
	"context"
	"errors"
	"fmt"
	"time"
)

type inputLockKey struct{}

// errOrphan means that git is still at work for a process that was killed.
var errOrphan = errors.New("a git command of an interrupted kangentic is still running, perhaps in a hook; " +
	"let it finish or end it, and try again")

// OrphanPatience is how long Tether should wait for a git command whose kangentic was killed.
const OrphanPatience = 30 * time.Second

// Tether ties git commands to a lock file at path, so that another process can tell that they are still running.
// It waits, for up to patience, until no git command is left from an earlier user of path. It returns a context whose
// git commands a later user will wait for in turn.
// The caller holds a lock that keeps living processes from sharing path.
//
// This is needed because a git command outlives a kangentic that is killed. Whoever then tidied up would work against
// it: roll back a commit that is about to land, or remove a folder that is being filled.
//
// Each git command gets the locked file as its standard input. The lock lasts as long as git, and no longer, because
// git hands its input to no hook or daemon. A file also cannot be cut short, as a pipe can.
func Tether(ctx context.Context, path string, patience time.Duration) (context.Context, error) {
	retry := time.NewTicker(5 * time.Millisecond)
	defer retry.Stop()
	deadline := time.Now().Add(patience)
	for {
		busy, err := clearInputLock(path)
		switch {
		case err != nil:
			return ctx, fmt.Errorf("look for a running git: %w", err)
		case !busy:
			return context.WithValue(ctx, inputLockKey{}, path), nil
		case !time.Now().Before(deadline):
			return ctx, errOrphan
		}
		select {
		case <-retry.C:
		case <-ctx.Done():
			return ctx, context.Cause(ctx)
		}
	}
}

// inputLockOf returns the path that Tether has put in ctx. It is empty for a command that talks to a remote:
// that could hang, and a race with it is one that can be retried.
func inputLockOf(ctx context.Context, c Command) string {
	switch subcommand(c.Args) {
	case "fetch", "push", "ls-remote":
		return ""
	}
	path, _ := ctx.Value(inputLockKey{}).(string)
	return path
}
