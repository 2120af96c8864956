// Package rescue saves a worktree's uncommitted files as a hidden commit, and brings them back into the next worktree.
package rescue

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

const (
	refPrefix = "refs/kangentic/rescue/"
	// Saving work must not depend on git knowing who the person is.
	author = "kangentic <kangentic@localhost>"
)

// Store holds the rescues of one task. The current one is restored into the task's next worktree. Archived ones stay
// until a person applies or deletes them.
type Store struct {
	Git    *repo.Repo
	Task   schema.TaskID
	Notify report.Notifier
}

// Worktree is the task's own worktree.
type Worktree struct {
	Path  string
	Admin gitadmin.Dir
	// Copied has the files from git.copyFiles as its keys. They tend to hold secrets, so no rescue has them.
	Copied map[string]string
}

// Ref holds the current rescue.
func (s Store) Ref() repo.Ref { return repo.Ref(refPrefix + s.Task) }

func (s Store) archiveRef(rescue repo.Hash) repo.Ref { return s.Ref() + "-" + repo.Ref(rescue[:12]) }

// HasCurrent is false also if the ref cannot be read.
func (s Store) HasCurrent() bool {
	current, _ := s.Git.Resolve(s.Ref())
	return current != ""
}

func (s Store) all(ctx context.Context) (map[repo.Ref]repo.Hash, error) {
	return s.Git.Refs(ctx, string(s.Ref())+"*")
}

// List returns the refs of all rescues, the current one first.
func (s Store) List(ctx context.Context) ([]repo.Ref, error) {
	all, err := s.all(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(all)), nil
}

// DeleteAll returns the commit of the current rescue, or else of an archived one, or "" if it deleted none.
func (s Store) DeleteAll(ctx context.Context) (repo.Hash, error) {
	all, err := s.all(ctx)
	if err != nil {
		return "", err
	}
	var deleted repo.Hash
	for ref, hash := range all {
		if err := s.Git.UpdateRef(ctx, ref, "", hash, "delete by force"); err != nil {
			return deleted, err
		}
		deleted = cmp.Or(all[s.Ref()], hash)
	}
	return deleted, nil
}

// HowToRecover tells a person how to get at a rescue.
func HowToRecover(ref repo.Ref) string {
	return fmt.Sprintf("see them with `git show %s` and apply them with `git cherry-pick -n -m1 %[1]s`", ref)
}

// Save keeps whatever would go with the worktree: uncommitted files, and commits that only its HEAD holds.
// branch is the task's.
func (s Store) Save(ctx context.Context, snapshot Snapshot, branch schema.Branch) error {
	needed, err := s.needsRescue(ctx, snapshot, branch)
	if err != nil || !needed {
		return err
	}
	parents := append([]repo.Hash{snapshot.Head}, snapshot.Extra...)
	commit, err := s.commitTree(snapshot.Tree, "Uncommitted files", parents...)
	if err != nil {
		return err
	}
	earlier, err := s.Git.Resolve(s.Ref())
	if err != nil {
		return err
	}
	if earlier == commit {
		return nil
	}
	if earlier != "" {
		if err := s.archive(ctx, earlier); err != nil {
			return err
		}
		s.Notify.Infof("files from an earlier worktree of this task are still saved; %s",
			HowToRecover(s.archiveRef(earlier)))
	}
	return s.Git.UpdateRef(ctx, s.Ref(), commit, earlier, "save uncommitted files")
}

func (s Store) needsRescue(ctx context.Context, snapshot Snapshot, branch schema.Branch) (bool, error) {
	if snapshot.Tree != snapshot.HeadTree || len(snapshot.Extra) > 0 {
		return true, nil
	}
	tip, err := branches.Tip(s.Git, branch)
	if err != nil {
		return false, err
	}
	if snapshot.Head == tip || snapshot.Head == "" {
		return false, nil
	}
	stray, err := branches.CountStray(ctx, s.Git, s.Task, snapshot.Head)
	if err != nil {
		return false, err
	}
	return stray > 0, nil
}

// SaveDeleted is Save for a worktree whose folder was deleted. Git still knows its staged files, and the commits on
// a detached HEAD.
func (s Store) SaveDeleted(ctx context.Context, w Worktree, branch schema.Branch) error {
	snapshot, err := s.readHead(ctx, w.Admin)
	if err != nil {
		return err
	}
	snapshot.Tree = snapshot.HeadTree
	// With a rescue in place, the index is older than it or part of it.
	if !s.HasCurrent() && snapshot.Head != "" && w.Admin.Has("index") {
		staged, err := s.stagedTree(ctx, w, snapshot.Head)
		if err != nil {
			return err
		}
		snapshot.Tree = cmp.Or(staged, snapshot.Tree)
	}
	if snapshot.Tree == "" {
		return nil
	}
	return s.Save(ctx, snapshot, branch)
}

// stagedTree returns the worktree's index without the copied files, or "" if the index makes no tree.
func (s Store) stagedTree(ctx context.Context, w Worktree, head repo.Hash) (repo.Hash, error) {
	staged, err := workdir.At(s.Git, string(w.Admin)).Run(ctx, "--git-dir=.", "write-tree")
	if err != nil {
		return "", nil //nolint:nilerr // it fails during a conflict, whose sides are in commits anyway
	}
	deletions := map[string]repo.Hash{}
	for _, name := range s.secrets(w, head) {
		deletions[name] = ""
	}
	return s.Git.WriteTree(repo.Hash(staged), deletions)
}

// secrets lists the files to leave out. A copied file that someone has since committed is a file like any other.
func (s Store) secrets(w Worktree, head repo.Hash) []string {
	var names []string
	for name := range w.Copied {
		committed, _ := s.Git.Lookup(head, name)
		if committed.Hash == "" {
			names = append(names, name)
		}
	}
	return names
}

func (s Store) archive(ctx context.Context, rescue repo.Hash) error {
	_, err := s.Git.Git(ctx, "update-ref", "--", string(s.archiveRef(rescue)), string(rescue))
	return err
}

// commitTree leaves out an empty parent.
func (s Store) commitTree(tree repo.Hash, subject string, parents ...repo.Hash) (repo.Hash, error) {
	commit := repo.Commit{Tree: tree}
	for _, parent := range parents {
		if parent != "" {
			commit.Parents = append(commit.Parents, parent)
		}
	}
	return s.Git.WriteCommit(commit, author, fmt.Sprintf("%s of task %s", subject, s.Task))
}
