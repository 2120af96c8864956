package update

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/workdir"
)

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
	var added []string
	for entry := range slices.Chunk(workdir.SplitZ(output), 2) {
		isAdded := entry[0] == "A"
		file := entry[1]
		if slices.Contains(uncommitted, file) {
			tracked = append(tracked, file)
		} else if isAdded {
			added = append(added, file)
		}
	}
	untracked, err = j.untrackedAt(ctx, added)
	return tracked, untracked, err
}

// untrackedInTheWay returns what git would overwrite as it runs the merge or the rebase in the checkout.
func (j *job) untrackedInTheWay(ctx context.Context) ([]string, error) {
	_, untracked, err := j.overlap(ctx, j.onto)
	if err != nil || len(untracked) > 0 || !j.Options.Rebase {
		return untracked, err
	}
	// A rebase also writes a file that one commit adds and a later one takes out.
	output, err := j.Git.Git(ctx, "log", "-z", "--format=", "--name-only", "--diff-filter=A", "--no-renames",
		"--no-relative", "--no-show-signature", string(j.work.Tip), "^"+string(j.onto), "--")
	if err != nil {
		return nil, err
	}
	return j.untrackedAt(ctx, workdir.SplitZ(output))
}

// untrackedAt lists the untracked and ignored files that would have to go for some files to be written: one of the
// same name, those in a folder of that name, and one that has the name of a folder above it.
func (j *job) untrackedAt(ctx context.Context, files []string) ([]string, error) {
	const perCommand = 200
	var occupied []string
	for _, file := range files {
		if occupant := j.occupantOf(file); occupant != "" {
			occupied = append(occupied, occupant)
		}
	}
	slices.Sort(occupied)
	var untracked []string
	for some := range slices.Chunk(slices.Compact(occupied), perCommand) {
		found, err := workdir.At(j.Git, j.done.Checkout).List(ctx, slices.Concat([]string{"--others", "--"}, some)...)
		if err != nil {
			return nil, err
		}
		untracked = append(untracked, found...)
	}
	return untracked, nil
}

// occupantOf returns what the checkout has in the place of a file, or of a folder above it. It is empty if that is free.
func (j *job) occupantOf(file string) string {
	occupant := ""
	for place := file; place != "."; place = path.Dir(place) {
		info, err := os.Lstat(filepath.Join(j.done.Checkout, place))
		if err == nil && (place == file || !info.IsDir()) {
			occupant = place // the topmost counts, since anything below a link is somewhere else
		}
	}
	return occupant
}

func (j *job) isOnDisk(file string) bool {
	info, err := os.Lstat(filepath.Join(j.done.Checkout, file))
	return err == nil && !info.IsDir()
}
