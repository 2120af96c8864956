package scratch

import (
	"context"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// noReflog lets git collect the commits that never landed.
const noReflog = "core.logAllRefUpdates=false"

// PointAt moves HEAD, and leaves the index and the files as they are.
func (w *Worktree) PointAt(ctx context.Context, commit repo.Hash) error {
	_, err := w.Files().Run(ctx, "-c", noReflog, "update-ref", "--no-deref", "HEAD", string(commit))
	return err
}

// Show makes the index and the tracked files those of a tree. It writes only the files that differ.
func (w *Worktree) Show(ctx context.Context, tree repo.Hash) error {
	if err := w.reveal(ctx); err != nil {
		return err
	}
	_, err := w.Files().Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", string(tree))
	return err
}

// Clean deletes the files that are neither tracked nor ignored, and takes back edits inside submodules.
func (w *Worktree) Clean(ctx context.Context) error {
	if _, err := w.Files().Run(ctx, "clean", "--quiet", "-ffd"); err != nil {
		return err
	}
	if !paths.Exists(filepath.Join(w.state.Path, ".gitmodules")) {
		return nil
	}
	const reset = "git reset --quiet --hard && git clean --quiet -ffd"
	_, err := w.Files().Run(ctx, "submodule", "--quiet", "foreach", "--recursive", reset)
	return err
}

// Untracked lists the files that are neither tracked nor ignored.
func (w *Worktree) Untracked(ctx context.Context) ([]string, error) {
	return w.Files().List(ctx, "--others", "--exclude-standard")
}

// CleanExcept is Clean for all but some files, which Untracked has listed before.
func (w *Worktree) CleanExcept(ctx context.Context, spared []string) error {
	untracked, err := w.Untracked(ctx)
	if err != nil {
		return err
	}
	slices.Sort(spared)
	return w.delete(slices.DeleteFunc(untracked, func(name string) bool {
		_, isSpared := slices.BinarySearch(spared, name)
		return isSpared
	}))
}

// Staged returns the tree that the index holds.
func (w *Worktree) Staged(ctx context.Context) (repo.Hash, error) {
	tree, err := w.Files().Run(ctx, "write-tree")
	return repo.Hash(tree), err
}

// Differences lists the tracked files that are not as a commit has them.
func (w *Worktree) Differences(ctx context.Context, commit repo.Hash) ([]string, error) {
	if err := w.reveal(ctx); err != nil {
		return nil, err
	}
	list, err := w.Files().Run(ctx, "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z",
		"--no-renames", "--no-ext-diff", "--ignore-submodules=untracked", string(commit), "--")
	return workdir.SplitZ(list), err
}
