package update

import (
	"context"
	"maps"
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

// uncommittedConflicts lists the files whose uncommitted changes could not be made again on top of next.
func (j *job) uncommittedConflicts(ctx context.Context, next repo.Hash) ([]string, error) {
	halfStaged, err := j.halfStaged(ctx)
	if err != nil || len(halfStaged) > 0 {
		return halfStaged, err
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

// halfStaged lists the files that git cannot set aside and bring back as they are.
func (j *job) halfStaged(ctx context.Context) ([]string, error) {
	status, err := j.inCheckout(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	var paths []string
	for _, line := range workdir.SplitZ(status) {
		path := line[len("XY "):]
		changedAfterStaging := line[0] != ' ' && line[1] != ' '
		onlyAnnounced := line[1] == 'A'                  // by `git add -N`
		leftOnDisk := line[0] == 'D' && j.isOnDisk(path) // by `git rm --cached`
		if changedAfterStaging || onlyAnnounced || leftOnDisk {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func sortedPaths[Value any](files map[string]Value) []string { return slices.Sorted(maps.Keys(files)) }
