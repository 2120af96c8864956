package rescue

import (
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// Snapshot is a worktree's state as git objects.
type Snapshot struct {
	// Head is empty on a branch with no commit.
	Head, HeadTree repo.Hash
	// Tree has every file that is not ignored or copied, as it is on disk.
	Tree repo.Hash
	// Extra are commits with work that is in neither: staged versions and autostashes.
	Extra []repo.Hash
}

// Snapshot writes objects, but changes no ref, no file and not the worktree's index.
func (s Store) Snapshot(ctx context.Context, w Worktree) (Snapshot, error) {
	snapshot, err := s.readHead(ctx, w.Admin)
	if err != nil {
		return Snapshot{}, err
	}
	secrets := s.secrets(w, snapshot.Head)
	index := newScratchIndex(s.Git, w)
	defer index.discard()
	if err := index.copyFrom(ctx, w.Admin, snapshot.Head); err != nil {
		return Snapshot{}, fmt.Errorf("read the worktree's index: %w", err)
	}
	staged, _ := index.writeTree(ctx, secrets) // fails during a conflict, whose sides are in commits anyway
	if err := index.clearSkipFlags(ctx); err != nil {
		return Snapshot{}, err
	}
	if _, err := index.run(ctx, nil, "add", "--all"); err != nil {
		return Snapshot{}, err
	}
	snapshot.Tree, err = index.writeTree(ctx, secrets)
	if err != nil {
		return Snapshot{}, err
	}
	if err := s.addStaged(&snapshot, staged); err != nil {
		return Snapshot{}, err
	}
	return snapshot, nil
}

// readHead fills in what can be known without the worktree's files.
func (s Store) readHead(ctx context.Context, admin gitadmin.Dir) (Snapshot, error) {
	head, err := s.resolveIn(ctx, admin, "HEAD")
	if err != nil {
		return Snapshot{}, err
	}
	autostashes, err := s.autostashes(ctx, admin)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{Head: head, Extra: autostashes}
	if head == "" {
		return snapshot, nil
	}
	commit, err := s.Git.Commit(head)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot.HeadTree = commit.Tree
	return snapshot, nil
}

// autostashes returns the changes that an unfinished merge or rebase has stashed.
func (s Store) autostashes(ctx context.Context, admin gitadmin.Dir) ([]repo.Hash, error) {
	var stashes []repo.Hash
	ofMerge, err := s.resolveIn(ctx, admin, "MERGE_AUTOSTASH")
	if err != nil {
		return nil, err
	}
	if ofMerge != "" {
		stashes = append(stashes, ofMerge)
	}
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash"} {
		if hash := paths.ReadLine(admin.File(name)); hash != "" {
			stashes = append(stashes, repo.Hash(hash))
		}
	}
	return stashes, nil
}

// resolveIn returns the commit of one of a worktree's own refs, or "" if it has none.
func (s Store) resolveIn(ctx context.Context, admin gitadmin.Dir, ref string) (repo.Hash, error) {
	dir := workdir.At(s.Git, string(admin))
	hash, err := dir.Run(ctx, "--git-dir=.", "rev-parse", "--quiet", "--verify", ref+"^{commit}")
	if repo.ExitCode(err) == 1 {
		return "", nil
	}
	return repo.Hash(hash), err
}

// addStaged keeps the index too, if it has a version of a file that is neither committed nor on disk.
func (s Store) addStaged(snapshot *Snapshot, staged repo.Hash) error {
	if staged == "" {
		return nil
	}
	added, err := s.Git.DiffTrees(snapshot.HeadTree, staged)
	if err != nil {
		return err
	}
	changedSince, err := s.Git.DiffTrees(staged, snapshot.Tree)
	if err != nil {
		return err
	}
	for name, blob := range added {
		if _, changed := changedSince[name]; !changed || blob == "" {
			continue
		}
		commit, err := s.commitTree(staged, "Staged files", snapshot.Head)
		if err != nil {
			return err
		}
		snapshot.Extra = append(snapshot.Extra, commit)
		return nil
	}
	return nil
}
