package update

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/survey"
	"kangentic/worktrees/internal/workdir"
)

// moveBranch puts the branch at next, and with it the files of its checkout. Uncommitted work comes along.
func (j *job) moveBranch(ctx context.Context, next repo.Hash) error {
	if j.done.Checkout == "" {
		return j.moveRef(ctx, next)
	}
	changed, inTheWay, err := j.overlap(ctx, next)
	if err != nil {
		return err
	}
	if len(inTheWay) == 0 && len(changed) > 0 {
		if inTheWay, err = j.uncommittedConflicts(ctx, next); err != nil {
			return err
		}
	}
	if len(inTheWay) > 0 {
		j.stop(Uncommitted, inTheWay)
		return nil
	}
	d, err := j.Git.Compare(j.work.Local, next)
	if err != nil {
		return err
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt must not leave half of the files updated
	switch {
	case len(changed) > 0:
		// This rebase has no commit to copy. It sets the changes aside where git finds them again after a crash.
		_, err = j.inCheckout(ctx, "rebase", "--quiet", "--autostash", "--no-verify", "--onto", string(next), "HEAD")
	case d.Ahead == 0:
		_, err = j.inCheckout(ctx,
			"merge", "--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", string(next))
	default:
		err = j.switchFiles(ctx, next)
	}
	return err
}

func (j *job) moveRef(ctx context.Context, next repo.Hash) error {
	if err := j.Git.UpdateRef(ctx, repo.BranchRef(j.work.Branch), next, j.work.Local, "update from its base"); err != nil {
		return err
	}
	if tracking := branches.PushedAs(j.Git, j.work.Branch).Tracking; j.work.Local == "" && tracking != "" {
		// The branch is updated even if this fails.
		_, _ = gitadmin.RunExclusively(ctx, j.Git,
			"branch", "--quiet", "--set-upstream-to="+string(tracking), "--", string(j.work.Branch))
	}
	return nil
}

// switchFiles keeps what is staged, which `git reset --keep` would not.
func (j *job) switchFiles(ctx context.Context, next repo.Hash) error {
	_, _ = j.inCheckout(ctx, "update-index", "-q", "--refresh") // it fails if any file has changes
	if _, err := j.inCheckout(ctx, "read-tree", "-m", "-u", string(j.work.Local), string(next)); err != nil {
		return err
	}
	return j.moveRef(ctx, next)
}

// inCheckout runs git where the branch is checked out, with none of the settings that would make it do more.
func (j *job) inCheckout(ctx context.Context, args ...string) (string, error) {
	plain := []string{
		"--literal-pathspecs", "-c", "rebase.updateRefs=false", "-c", "rebase.autoSquash=false",
		"-c", "rebase.rebaseMerges=false", "-c", "rebase.backend=merge", "-c", "merge.verifySignatures=false",
		"-c", "rerere.autoUpdate=false",
	}
	return j.Git.Run(ctx, repo.Command{
		Dir:  j.done.Checkout,
		Args: slices.Concat(plain, args),
		Env:  []string{"KANGENTIC_HOOKS=0", "GIT_EDITOR=:"}, // nobody would see what our hook prints
	})
}

// overlap returns the files that moving to next would write, and that hold uncommitted work: those that git tracks,
// and those that it does not. Git itself would overwrite one that is ignored, such as .env.
func (j *job) overlap(ctx context.Context, next repo.Hash) (tracked, untracked []string, err error) {
	output, err := j.Git.Git(ctx, "diff-tree", "-r", "-z", "--name-status", "--no-renames", string(j.work.Local), string(next))
	if err != nil {
		return nil, nil, err
	}
	uncommitted, err := workdir.At(j.Git, j.done.Checkout).Changed(ctx, "no")
	if err != nil {
		return nil, nil, err
	}
	for entry := range slices.Chunk(workdir.SplitZ(output), 2) {
		isAdded := entry[0] == "A"
		path := entry[1]
		if slices.Contains(uncommitted, path) {
			tracked = append(tracked, path)
		} else if isAdded && j.isFileInCheckout(path) {
			untracked = append(untracked, path)
		}
	}
	return tracked, untracked, nil
}

func (j *job) isFileInCheckout(path string) bool {
	info, err := os.Lstat(filepath.Join(j.done.Checkout, path))
	return err == nil && !info.IsDir()
}

// uncommittedConflicts lists the files whose uncommitted changes could not be made again on top of next.
func (j *job) uncommittedConflicts(ctx context.Context, next repo.Hash) ([]string, error) {
	// A file that was changed again after it was staged would lose its staged version.
	twice, err := j.changedAfterStaging(ctx)
	if err != nil || len(twice) > 0 {
		return twice, err
	}
	changes, err := j.inCheckout(ctx, "stash", "create")
	if err != nil || changes == "" {
		return nil, err
	}
	onto, err := survey.WithLanded(j.Git, next, j.work.Local)
	if err != nil {
		return nil, err
	}
	merged, err := tryMerge(ctx, j.Git, onto, repo.Hash(changes))
	if err != nil || merged.clean || len(merged.conflicts) > 0 {
		return merged.conflicts, err
	}
	return workdir.At(j.Git, j.done.Checkout).Changed(ctx, "no") // a folder was renamed
}

func (j *job) changedAfterStaging(ctx context.Context) ([]string, error) {
	status, err := j.inCheckout(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	var paths []string
	for _, line := range workdir.SplitZ(status) {
		if line[0] != ' ' && line[1] != ' ' {
			paths = append(paths, line[len("XY "):])
		}
	}
	return paths, err
}

func sortedPaths[Value any](files map[string]Value) []string { return slices.Sorted(maps.Keys(files)) }
