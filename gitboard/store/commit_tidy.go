package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// commitInProgress is saved before a checkout is touched, so that the next command can tidy up after a crash.
type commitInProgress struct {
	private.Versioned
	Checkout string `json:"checkout"`
	// Written are removed from the checkout unless HEAD has them. They and Edited get HEAD's index entries.
	Written []string `json:"written"`
	Edited  []string `json:"edited"`
}

// finishInterrupted tidies up after a commit that was killed. It costs one stat unless there is one, or one under way.
func (c committer) finishInterrupted(ctx context.Context) error {
	clone := c.home.Clone
	if _, err := os.Stat(clone.CommitMarker()); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	unlock, locked, err := private.TryLock(clone.CommitLock())
	if !locked || err != nil {
		return err
	}
	defer unlock()
	// While git cannot be run there, say behind a stale index.lock, the board must still
	// work. The marker stays, so a later command tries again, and Commit reports the cause.
	// Nor does this wait for the killed command's git, whose hook may be the caller.
	if ctx, err := repo.Tether(ctx, clone.CommitGitLock(), 0); err == nil {
		_ = c.tidyUp(ctx)
	}
	return nil
}

// tidyUp makes the checkout agree with HEAD about a commit's files. That
// completes a commit that was made and rolls back one that was not. The caller holds the commit lock.
func (c committer) tidyUp(ctx context.Context) error {
	markerPath := c.home.Clone.CommitMarker()
	var marker commitInProgress
	if found, err := private.ReadJSON(markerPath, &marker); !found || err != nil {
		return err
	}
	checkout, err := repo.Open(marker.Checkout)
	if err != nil || checkout.Checkout != marker.Checkout {
		return os.Remove(markerPath) // that checkout has gone
	}
	defer checkout.Close()
	if err := tidyCheckout(ctx, checkout, marker); err != nil {
		// The command is what went before, and not what to do next, so it is no action of the error.
		return fmt.Errorf("tidy up after %s: %w", schema.OpCommit.Action().String(), err)
	}
	return os.Remove(markerPath)
}

func tidyCheckout(ctx context.Context, checkout *repo.Repo, marker commitInProgress) error {
	head, err := checkout.Resolve(repo.Head)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(checkout.Checkout)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range marker.Written {
		committed, err := checkout.Lookup(head, name)
		if err != nil {
			return err
		}
		if committed.Hash == "" {
			removeWithEmptyFolders(root, name)
		}
	}
	paths := slices.Concat(marker.Written, marker.Edited)
	if len(paths) == 0 {
		return nil // with no path, git would reset everything
	}
	_, err = checkout.Run(ctx, repo.Command{
		Args:  []string{"reset", "--quiet", "--pathspec-from-file=-"},
		Stdin: []byte(strings.Join(paths, "\n")),
	})
	return err
}

// removeWithEmptyFolders removes a file, and the folders above it up to the first that holds something else.
func removeWithEmptyFolders(root *os.Root, name string) {
	for name != "." {
		if err := root.Remove(name); err != nil {
			return
		}
		name = path.Dir(name)
	}
}
