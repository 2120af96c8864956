package repo

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A git command outlives a kangentic that is killed. Whoever then tidied up would work
// against it: roll back a commit that is about to land, or remove a folder that is being filled.
// So git gets a locked file as its standard input. The lock lasts as long as git, and no
// longer, because git hands its input to no hook or daemon. A file also cannot be cut short, as a pipe can.

type tetherKey struct{}

// errOrphan means that git is still at work for a process that was killed.
var errOrphan = errors.New("a git command of an interrupted kangentic is still running, perhaps in a hook; let it finish or end it, and try again")

// OrphanPatience is how long a command should wait for such a git.
const OrphanPatience = 30 * time.Second

// Tether waits until no git command is left from an earlier user of path, and
// returns a context whose git commands a later one will wait for in turn.
// The caller holds a lock that keeps living processes from sharing path.
func Tether(ctx context.Context, path string, patience time.Duration) (context.Context, error) {
	retry := time.NewTicker(5 * time.Millisecond)
	deadline := time.Now().Add(patience)
	defer retry.Stop()
	for {
		busy, err := releaseTether(path)
		switch {
		case err != nil:
			return ctx, fmt.Errorf("look for a running git: %w", err)
		case !busy:
			return context.WithValue(ctx, tetherKey{}, path), nil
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

// tetherOf is empty for a command that talks to a remote: it could hang, and a race with it is one that can be retried.
func tetherOf(ctx context.Context, c Command) string {
	switch subcommand(c.Args) {
	case "fetch", "push", "ls-remote":
		return ""
	}
	path, _ := ctx.Value(tetherKey{}).(string)
	return path
}
