package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// ReleaseOptions say what goes besides the worktree.
type ReleaseOptions struct {
	// DeleteBranch deletes the branch if nothing was rescued and another branch
	// or a remote-tracking ref holds all its commits.
	DeleteBranch bool
	// Force deletes the branch and every rescue and artifact, whatever they hold.
	Force bool
	// Artifacts keeps a plain copy of the uncommitted and ignored files.
	Artifacts bool
}

// Released says what Release did.
type Released struct {
	// Path is the folder that was removed, if any.
	Path          string
	Branch, Base  schema.Branch
	BranchDeleted bool
	// Unmerged counts the branch's commits that the base lacks.
	Unmerged int
	// Squashed says that the base holds their changes all the same.
	Squashed bool
	// LostTip and LostRescue are the commits that only Force could delete, if there were any.
	LostTip, LostRescue repo.Hash
	// Rescue holds the task's uncommitted files, saved now or by an earlier Release.
	Rescue repo.Ref
	// Kept says why the folder was left in place, if it was.
	Kept string
}

// Release removes the task's worktree, after saving what is not committed. A
// borrowed checkout and its branch stay. The options also apply to a branch
// that an earlier Release left.
func (m *Manager) Release(ctx context.Context, task schema.TaskID, o ReleaseOptions) (Released, error) {
	if rec, err := m.readRecord(task); err != nil || rec.Format == 0 {
		return Released{}, err
	}
	ctx, j, err := m.begin(ctx, task)
	if err != nil {
		return Released{}, err
	}
	defer j.git.Close()
	j.keepsArtifacts = o.Artifacts
	done, err := j.releaseFolder(ctx)
	if err != nil {
		return done, err
	}
	w := m.describe(task, j.rec)
	done.Branch = w.Branch
	done.Base = w.Base
	rescues, err := j.rescues(ctx)
	if err != nil {
		return done, err
	}
	if o.Force && done.Kept == "" {
		for ref, hash := range rescues {
			if err := j.git.UpdateRef(ctx, ref, "", hash, "delete by force"); err != nil {
				return done, err
			}
			done.LostRescue = cmp.Or(rescues[j.rescueRef()], hash)
		}
		clear(rescues)
		if err := j.dropArtifacts(); err != nil {
			return done, err
		}
	}
	if len(rescues) > 0 {
		done.Rescue = slices.Min(slices.Collect(maps.Keys(rescues))) // rescueRef sorts first
	}
	return done, j.releaseBranch(ctx, o, &done)
}

func (j *job) releaseFolder(ctx context.Context) (done Released, err error) {
	own, err := j.ownWorktree(ctx)
	switch {
	case err != nil:
		return done, err
	case own != "":
		if done.Kept, err = j.remove(ctx, own); err == nil && done.Kept == "" {
			done.Path = j.folder()
		}
		return done, err
	case !j.rec.Active:
		return done, nil
	case j.rec.Borrowed != "":
	case exists(j.folder()):
		done.Kept = fmt.Sprintf("git no longer knows %s as a worktree, so its files cannot be saved; take what you need and delete it", j.folder())
	default:
		if err := j.deleteFolder(); err != nil { // finishes a removal that was cut short
			return done, err
		}
	}
	j.rec.Active = false
	return done, j.save()
}

// remove saves the worktree's work and deletes it, or says why it has to stay.
func (j *job) remove(ctx context.Context, admin adminDir) (kept string, err error) {
	if err := j.vacate(ctx); err != nil {
		return "", err
	}
	if kept, err := j.reasonToKeep(ctx, admin); kept != "" || err != nil {
		return kept, err
	}
	current, err := branchAt(j.folder())
	if err != nil {
		return "", err
	}
	if err := j.followRename(current); err != nil {
		return "", err
	}
	s, err := j.takeSnapshot(ctx, admin)
	if err == nil {
		err = j.rescue(ctx, s)
	}
	if err == nil && j.keepsArtifacts {
		err = j.saveArtifacts(ctx, s)
	}
	if err != nil {
		return fmt.Sprintf("its files could not be saved (%v)", err), context.Cause(ctx)
	}
	if err := j.keepEditedCopies(); err != nil {
		return "", err
	}
	if err := j.keepSubmoduleHistory(ctx, admin); err != nil {
		return "", err
	}
	ignored := j.ignoredFiles(ctx)
	if err := context.Cause(ctx); err != nil {
		return "", err
	}
	if err := j.deleteFolder(admin); err != nil {
		return "", err
	}
	if current != "" && current != j.rec.Branch {
		j.notify("the worktree was on branch %s, which stays as it is", current)
	}
	if len(ignored) > 0 {
		j.notify("ignored files went with the worktree: %s", some(ignored))
	}
	j.rec.Active = false
	j.rec.Copied = nil
	return "", j.save()
}

// ignoredFiles lists, for a notice, what no rescue or artifact holds.
func (j *job) ignoredFiles(ctx context.Context) []string {
	if j.keepsArtifacts {
		return nil
	}
	ignored, _ := j.listIgnored(ctx)
	return slices.DeleteFunc(ignored, func(name string) bool { return j.rec.Copied[name] != "" })
}

// listIgnored names a folder that is ignored as a whole with a slash at its end, and not what is in it.
func (j *job) listIgnored(ctx context.Context) (ignored []string, err error) {
	status, err := j.in(ctx, j.folder(), "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames",
		"--ignored=matching", "--untracked-files=normal", "--ignore-submodules")
	for _, line := range fields(status) {
		if name, ok := strings.CutPrefix(line, "!! "); ok {
			ignored = append(ignored, name)
		}
	}
	return ignored, err
}

func (j *job) releaseBranch(ctx context.Context, o ReleaseOptions, done *Released) error {
	tip, err := j.tipOf(done.Branch)
	if err != nil || tip == "" {
		return err
	}
	if done.Unmerged, err = j.unmerged(ctx, tip); err != nil {
		return err
	}
	done.Squashed = done.Unmerged > 0 && j.addsNothing(ctx, done.Base, tip)
	ours := j.rec.Borrowed == "" && j.madeForTask(done.Branch) && done.Branch != done.Base
	if !ours || done.Kept != "" || done.Rescue != "" || !o.DeleteBranch && !o.Force {
		return nil
	}
	if !o.Force && done.Unmerged > 0 {
		if stray, err := j.countStray(ctx, done.Branch, tip); err != nil || stray > 0 {
			return err
		}
	}
	if err := j.deleteBranch(ctx, done.Branch); err != nil {
		j.notify("kept branch %s (%v)", done.Branch, err)
		return context.Cause(ctx)
	}
	done.BranchDeleted = true
	if o.Force && done.Unmerged > 0 {
		done.LostTip = tip
	}
	return nil
}

// addsNothing reports whether merging tip would leave the base, here or upstream, as it is.
func (j *job) addsNothing(ctx context.Context, base schema.Branch, tip repo.Hash) bool {
	upstream, _ := j.git.Upstream(base)
	return slices.ContainsFunc([]repo.Ref{repo.BranchRef(base), upstream.Tracking}, func(ref repo.Ref) bool {
		into, _ := j.git.Resolve(ref)
		return j.holds(ctx, into, tip)
	})
}

// holds reports whether into has the changes of tip, be it by a squash. Any failure means no, which loses nothing.
func (j *job) holds(ctx context.Context, into, tip repo.Hash) bool {
	if into == "" {
		return false
	}
	commit, _ := j.git.Commit(into)
	merged, err := j.git.Git(ctx, "merge-tree", "--write-tree", string(into), string(tip))
	return err == nil && merged == string(commit.Tree)
}
