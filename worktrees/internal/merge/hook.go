package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kangentic/gitboard/repo"
)

const preMergeHook = "pre-merge-commit"

// runPreMergeHook shows the hook the merged files in a folder of their own, so that no checkout is ever half merged.
// The hook itself is that of the base's checkout, and not the branch's.
func (m Merger) runPreMergeHook(ctx context.Context, tree repo.Hash, in inputs) error {
	checkout, err := repo.Open(cmp.Or(in.checkout, m.MainCheckout, m.Git.CommonDir))
	if err != nil {
		return err
	}
	defer checkout.Close()
	if has, err := repo.HasHook(ctx, checkout, preMergeHook); !has || err != nil {
		return err
	}
	hooksDir, err := repo.HooksDir(ctx, checkout)
	if err != nil {
		return err
	}

	scratch := m.Git.Home().MergePreview(m.Record.Task)
	if err := os.RemoveAll(scratch); err != nil { // left by a crash, if there: we hold the task's lock
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	files := filepath.Join(scratch, "files")
	if err := os.MkdirAll(files, 0o700); err != nil {
		return err
	}
	hook := repo.Hook{
		Dir:    files,
		Folder: hooksDir,
		Author: in.writer.Author,
		Env: []string{
			"GIT_DIR=" + checkout.GitDir,
			"GIT_WORK_TREE=" + files,
			"GIT_INDEX_FILE=" + filepath.Join(scratch, "index"),
		},
	}
	fill := []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", string(tree)}
	if _, err := checkout.Run(ctx, repo.Command{Args: fill, Dir: files, Env: hook.Env}); err != nil {
		return err
	}

	err = repo.RunHook(ctx, checkout, hook, preMergeHook)
	if _, refused := errors.AsType[*repo.HookError](err); refused {
		return fmt.Errorf("%w; mend that on %s, or skip the hook with --no-verify", err, in.work.Branch)
	}
	return err
}
