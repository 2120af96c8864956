package rescue

import (
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// Used is a rescue that a new worktree has dealt with. It stays the current one until Drop, because an unfinished
// worktree is thrown away. The zero value is none.
type Used struct {
	commit repo.Hash
	// archive is set when the commit holds more than the worktree got back.
	archive bool
}

// IsZero reports whether there is nothing to drop.
func (u Used) IsZero() bool { return u.commit == "" }

// Skip deals with the current rescue for a worktree that starts over without it.
func (s Store) Skip() (Used, error) {
	current, err := s.Git.Resolve(s.Ref())
	if err != nil || current == "" {
		return Used{}, err
	}
	s.Notify.Infof("starting over without the task's uncommitted files; %s", HowToRecover(s.archiveRef(current)))
	return Used{commit: current, archive: true}, nil
}

// Restore brings the files of the current rescue back, uncommitted, into a worktree at tip.
func (s Store) Restore(ctx context.Context, w Worktree, tip repo.Hash) (Used, error) {
	current, err := s.Git.Resolve(s.Ref())
	if err != nil || current == "" {
		return Used{}, err
	}
	saved, err := s.Git.Commit(current)
	if err != nil {
		return Used{}, err
	}
	tree, err := s.rebase(ctx, w, current, saved, tip)
	if err != nil {
		return Used{}, err
	}
	if tree == "" {
		s.Notify.Infof("the task's uncommitted files conflict with its branch and were not restored; %s",
			HowToRecover(s.Ref()))
		return Used{}, nil
	}
	if err := s.writeChanges(ctx, w, tip, tree); err != nil {
		return Used{}, fmt.Errorf("restore the files in %s: %w", s.Ref(), err)
	}
	s.Notify.Infof("restored the task's uncommitted files")
	stray, err := branches.CountStray(ctx, s.Git, s.Task, saved.Parents...)
	if err != nil {
		return Used{}, err
	}
	if stray > 0 {
		s.Notify.Infof("the old worktree also had %s on no branch; see `git log %s`",
			report.Commits(stray), s.archiveRef(current))
	}
	return Used{commit: current, archive: stray > 0}, nil
}

// rebase returns the tree of tip with the rescued changes, or "" if they conflict. saved is the commit at hash.
func (s Store) rebase(
	ctx context.Context, w Worktree, hash repo.Hash, saved repo.Commit, tip repo.Hash,
) (repo.Hash, error) {
	if len(saved.Parents) == 0 {
		return "", nil
	}
	oldHead := saved.Parents[0]
	d, err := s.Git.Compare(oldHead, tip)
	if err != nil {
		return "", err
	}
	if d.Behind == 0 {
		return saved.Tree, nil // the branch has nothing that the old worktree lacked
	}
	now, err := s.Git.Commit(tip)
	if err != nil {
		return "", err
	}
	// Git 2.39 cannot be told the merge base, so give tip's files the rescue's parent.
	ours, err := s.commitTree(now.Tree, "Branch", oldHead)
	if err != nil {
		return "", err
	}
	dir := workdir.At(s.Git, w.Path)
	tree, err := dir.Run(ctx, "merge-tree", "--write-tree", "--no-messages", string(ours), string(hash))
	if repo.ExitCode(err) == 1 {
		return "", nil
	}
	return repo.Hash(tree), err
}

// Drop ends a rescue's time as the current one, once the new worktree is ready.
func (s Store) Drop(ctx context.Context, used Used) error {
	if used.IsZero() {
		return nil
	}
	if used.archive {
		if err := s.archive(ctx, used.commit); err != nil {
			return err
		}
	}
	return s.Git.UpdateRef(ctx, s.Ref(), "", used.commit, "restored")
}

// UndoDrop makes a rescue the current one again.
func (s Store) UndoDrop(ctx context.Context, used Used) error {
	if used.IsZero() {
		return nil
	}
	if err := s.Git.UpdateRef(ctx, s.Ref(), used.commit, "", "undo a start"); err != nil {
		return err
	}
	if !used.archive {
		return nil
	}
	return s.Git.UpdateRef(ctx, s.archiveRef(used.commit), "", used.commit, "undo a start")
}
