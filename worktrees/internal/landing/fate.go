package landing

import (
	"context"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
)

// Fate is what became of a landing whose process ended after its announcement.
type Fate int

const (
	// Unseen is the answer while a commit or a sync runs. The caller may be one of its hooks, and so cannot wait.
	Unseen Fate = iota
	// Undecided is a push that may have got through, or may yet.
	Undecided
	// Happened is a landing that the base or its upstream holds.
	Happened
	// Lost is one that never will be.
	Lost
)

// FateOf finds out what became of an announced landing. If its push got through, the local base follows.
// Only with ask does it use the network.
func (l *Lander) FateOf(ctx context.Context, announced Result, ask bool) (Fate, error) {
	if quiet, err := l.awaitOrphans(ctx); !quiet {
		return Unseen, err
	}
	tips, err := branches.TipsOf(l.Git, l.Base)
	if err != nil {
		return Undecided, err
	}
	switch {
	case Holds(l.Git, tips.Local, announced.Commit):
		return Happened, nil
	case announced.PushedTo == "" && !Holds(l.Git, tips.Fetched, announced.Commit):
		return Lost, nil
	case ask && !Holds(l.Git, tips.Fetched, announced.Commit):
		fetcher := branches.Fetcher{Git: l.Git, Notify: l.Notify}
		if tips.Fetched, err = fetcher.Fetch(ctx, l.upstream()); err != nil {
			return Undecided, err
		}
	}
	switch {
	case Holds(l.Git, tips.Fetched, announced.Commit):
		if !announced.Already && (tips.Local == "" || Holds(l.Git, announced.Commit, tips.Local)) {
			l.follow(ctx, tips.Local, announced.Commit)
		}
		return Happened, nil
	case Holds(l.Git, announced.Commit, tips.Fetched):
		return Undecided, nil // git's own process may have outlived ours, and still be pushing
	}
	return Lost, nil
}

// awaitOrphans waits for a git that a killed command has left moving a branch.
func (l *Lander) awaitOrphans(ctx context.Context) (quiet bool, err error) {
	unlock, locked, err := private.TryLock(l.Git.Home().CommitLock())
	if !locked {
		return false, err
	}
	defer unlock()
	_, err = repo.Tether(ctx, l.Git.Home().CommitGitLock(), repo.OrphanPatience)
	return err == nil, err
}
