package store

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// A sync pushes local commits only if they hold nothing but what Commit wrote in this clone. A teammate's file that
// was merged in to try it, or a layout edited by hand, is for the person to push.

// madeAll reports whether Commit wrote everything in the commits that local has and onto lacks.
// It looks at every commit, not at their sum: a file that one adds and the next removes would be pushed too.
func (c committer) madeAll(ctx context.Context, onto, local repo.Hash) (bool, error) {
	commits, err := c.repo.Git(ctx, "rev-list", string(local), "^"+string(onto))
	if err != nil {
		return false, err
	}
	for hash := range strings.SplitSeq(commits, "\n") {
		own, err := c.made(ctx, repo.Hash(hash))
		if !own || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c committer) made(ctx context.Context, hash repo.Hash) (bool, error) {
	// For a merge, -c lists only what it changed beyond its parents.
	paths, err := c.repo.Git(ctx, "diff-tree", "-r", "-c", "-z", "--root", "--no-commit-id", "--name-only",
		"--ignore-submodules=none", string(hash))
	if err != nil {
		return false, err
	}
	commit, err := c.repo.Commit(hash)
	if err != nil {
		return false, err
	}
	if len(commit.Parents) == 0 {
		return false, nil
	}
	if paths == "" {
		isMerge := len(commit.Parents) > 1
		return isMerge, nil // any other empty commit is the person's
	}
	for path := range strings.SplitSeq(strings.TrimSuffix(paths, "\x00"), "\x00") {
		own, err := c.wrote(hash, commit.Parents[0], path)
		if !own || err != nil {
			return false, err
		}
	}
	return true, nil
}

// wrote reports whether a commit's version of a file is one that Commit wrote.
func (c committer) wrote(commit, parent repo.Hash, path string) (bool, error) {
	entry, err := c.repo.Lookup(commit, path)
	if !entry.IsFile() || err != nil {
		return false, err
	}
	switch {
	case path == c.home.LayoutFile():
		own, err := c.readOwnLayouts()
		if err != nil {
			return false, err
		}
		return slices.Contains(own.Blobs, entry.Hash), nil
	case path == c.home.AttributesFile():
		return c.outboxHas(path, entry.Hash), nil
	case path == ".gitignore":
		return c.onlyIgnoresLocalLayout(parent, entry.Hash)
	case strings.HasPrefix(path, c.home.ChangesDir()+"/"), strings.HasPrefix(path, c.home.AttachmentsDir()+"/"):
		return c.outboxHas(path, entry.Hash), nil
	}
	return false, nil
}

// onlyIgnoresLocalLayout reports whether blob is the parent's .gitignore with the one line that init adds.
func (c committer) onlyIgnoresLocalLayout(parent, blob repo.Hash) (bool, error) {
	before, err := c.repo.ReadFile(parent, ".gitignore", schema.MaxLayoutBytes)
	if err != nil {
		return false, err
	}
	after, err := c.repo.Blob(blob, schema.MaxLayoutBytes)
	if err != nil {
		return false, err
	}
	return bytes.Equal(schema.WithLines(before, c.home.LocalLayoutFile()), after), nil
}

func (c committer) outboxHas(path string, blob repo.Hash) bool {
	written, err := os.ReadFile(c.home.OutboxFile(path))
	if err != nil {
		return false
	}
	committed, err := c.repo.Blob(blob, int64(len(written)))
	if err != nil {
		return false
	}
	return bytes.Equal(written, committed)
}

// ownLayouts lists the latest versions of the layout file that Commit has committed on the board branch.
type ownLayouts struct {
	private.Versioned
	Blobs []repo.Hash `json:"blobs"`
}

func (c committer) readOwnLayouts() (ownLayouts, error) {
	var own ownLayouts
	_, err := private.ReadJSON(c.home.CommittedLayouts(), &own)
	return own, err
}

func (c committer) noteOwnLayout(commit repo.Hash) error {
	const kept = 100
	own, err := c.readOwnLayouts()
	if err != nil {
		return err
	}
	entry, err := c.repo.Lookup(commit, c.home.LayoutFile())
	if err != nil {
		return err
	}
	if len(own.Blobs) > kept {
		own.Blobs = own.Blobs[len(own.Blobs)-kept:]
	}
	own.Versioned = private.Current()
	own.Blobs = append(own.Blobs, entry.Hash)
	return private.WriteJSON(c.home.CommittedLayouts(), own)
}
