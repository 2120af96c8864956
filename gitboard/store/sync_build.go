package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// builtCommit is what a sync pushes. tip is parent if there was nothing to add to it.
type builtCommit struct {
	parcel
	parent, tip repo.Hash
}

// build puts the unsent files on top of onto, or on top of the local board branch's own board commits.
func (y *syncer) build(ctx context.Context, onto, local repo.Hash) (built builtCommit, err error) {
	if built.parent, err = y.withBoardCommits(ctx, onto, local); err != nil {
		return built, err
	}
	branch := y.Branch
	if y.target != y.upstream {
		branch = y.target.Branch
	}
	built.parcel, err = y.pack(ctx, y.Author, branch, built.parent, func(entry *outboxEntry, file *fileRecord) bool {
		return y.All || entry.WaitsOn == y.Branch || file.blobs[fromBranch] != ""
	})
	built.tip = built.parent
	if err != nil || len(built.paths) == 0 {
		return built, err
	}
	files := map[string]repo.Hash{}
	for _, path := range built.paths {
		content, err := os.ReadFile(y.outboxFile(path))
		if err == nil {
			files[path], err = y.repo.WriteBlob(content)
		}
		if err != nil {
			return built, errors.Join(err, y.unpack(ctx, built.parcel))
		}
	}
	if built.tip, err = y.commitOn(ctx, files, commitMessage(built.events, false), built.parent); err != nil {
		return built, errors.Join(err, y.unpack(ctx, built.parcel))
	}
	return built, nil
}

// commitOn writes a commit that is its first parent with some files changed.
func (y *syncer) commitOn(ctx context.Context, files map[string]repo.Hash, message string, parents ...repo.Hash) (repo.Hash, error) {
	first, err := y.repo.Commit(parents[0])
	if err != nil {
		return "", err
	}
	commit := repo.Commit{Parents: parents}
	if commit.Tree, err = y.repo.WriteTree(first.Tree, files); err != nil {
		return "", err
	}
	if sign, err := y.repo.Setting(ctx, "commit.gpgSign"); err != nil {
		return "", err
	} else if sign == "true" {
		return y.repo.WriteSignedCommit(ctx, commit, message)
	}
	return y.repo.WriteCommit(commit, string(y.Author), message)
}

// withBoardCommits returns onto with the local branch's unpushed commits, if
// those hold nothing but the board. Sending their files in a new commit would
// make twins, and leave the local branch diverged for no reason.
func (y *syncer) withBoardCommits(ctx context.Context, onto, local repo.Hash) (repo.Hash, error) {
	if local == "" {
		return onto, nil
	}
	divergence, err := y.repo.Compare(local, onto)
	if divergence.Ahead == 0 || divergence.MergeBase == "" || err != nil {
		return onto, err
	}
	if only, err := y.onlyBoardCommits(ctx, onto, local); !only {
		return onto, err
	}
	if divergence.Behind == 0 {
		return local, nil
	}
	// Someone who pulls by rebasing wants no merge commit, and the rebase drops the twins.
	if rebase, err := y.repo.Setting(ctx, "pull.rebase"); err != nil || rebase != "" && rebase != "false" {
		return onto, err
	}
	ours, oursErr := y.changedSince(divergence.MergeBase, local)
	theirs, theirsErr := y.changedSince(divergence.MergeBase, onto)
	if err := cmp.Or(oursErr, theirsErr); err != nil {
		return "", err
	}
	for path, blob := range ours {
		if other, both := theirs[path]; both && other != blob {
			return onto, nil // both changed the layout, which is for a person to merge
		}
	}
	return y.commitOn(ctx, ours, "Board: merge local changes", onto, local)
}

func (s *Store) changedSince(base, tip repo.Hash) (map[string]repo.Hash, error) {
	before, beforeErr := s.repo.Commit(base)
	after, afterErr := s.repo.Commit(tip)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return s.repo.DiffTrees(before.Tree, after.Tree)
}

// onlyBoardCommits looks at every commit, not at their sum: a file that one adds and the next removes would be pushed too.
func (s *Store) onlyBoardCommits(ctx context.Context, onto, local repo.Hash) (bool, error) {
	commits, err := s.repo.Git(ctx, "rev-list", string(local), "^"+string(onto))
	if err != nil {
		return false, err
	}
	for commit := range strings.SplitSeq(commits, "\n") {
		// For a merge, -c lists only what it changed beyond its parents.
		paths, err := s.repo.Git(ctx, "diff-tree", "-r", "-c", "-z", "--root", "--no-commit-id", "--name-only", "--ignore-submodules=none", commit)
		if err != nil {
			return false, err
		}
		read, err := s.repo.Commit(repo.Hash(commit))
		if err != nil || paths == "" && len(read.Parents) < 2 {
			return false, err // an empty commit is the person's own
		}
		for path := range strings.SplitSeq(paths, "\x00") {
			if board, err := s.isBoardChange(repo.Hash(commit), read, path); !board {
				return false, err
			}
		}
	}
	return true, nil
}

// isBoardChange is true only of what `kangentic commit` wrote in this clone. A
// teammate's file that was merged in to try it, or a layout edited by hand, is for the person to push.
func (s *Store) isBoardChange(hash repo.Hash, commit repo.Commit, path string) (bool, error) {
	if path == "" || len(commit.Parents) == 0 {
		return path == "", nil
	}
	entry, err := s.repo.Lookup(hash, path)
	if !entry.IsFile() || err != nil {
		return false, err
	}
	switch {
	case path == schema.LayoutFile:
		own, err := s.readOwnLayouts()
		return slices.Contains(own.Blobs, entry.Hash), err
	case path == ".gitignore":
		before, beforeErr := s.repo.ReadFile(commit.Parents[0], path, schema.MaxLayoutBytes)
		after, afterErr := s.repo.Blob(entry.Hash, schema.MaxLayoutBytes)
		err := cmp.Or(beforeErr, afterErr)
		return err == nil && bytes.Equal(schema.WithLines(before, schema.LocalLayoutFile), after), err
	case strings.HasPrefix(path, schema.ChangesDir+"/"), strings.HasPrefix(path, schema.AttachmentsDir+"/"):
		written, missing := os.ReadFile(s.outboxFile(path))
		committed, unreadable := s.repo.Blob(entry.Hash, int64(len(written)))
		return missing == nil && unreadable == nil && bytes.Equal(written, committed), nil
	}
	return false, nil
}

// ownLayouts lists the latest versions of the layout file that Commit has committed on the board branch.
type ownLayouts struct {
	private.Versioned
	Blobs []repo.Hash `json:"blobs"`
}

func (s *Store) ownLayoutsPath() string { return filepath.Join(s.dir, "committed-layouts.json") }

func (s *Store) readOwnLayouts() (own ownLayouts, err error) {
	_, err = private.ReadJSON(s.ownLayoutsPath(), &own)
	return own, err
}

func (s *Store) noteOwnLayout(commit repo.Hash) error {
	const kept = 100
	own, readErr := s.readOwnLayouts()
	entry, lookupErr := s.repo.Lookup(commit, schema.LayoutFile)
	if err := cmp.Or(readErr, lookupErr); err != nil {
		return err
	}
	return private.WriteJSON(s.ownLayoutsPath(), ownLayouts{private.Current(), append(own.Blobs[max(len(own.Blobs)-kept, 0):], entry.Hash)})
}
