package rescue

import (
	"context"
	"maps"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/remnant"
	"kangentic/worktrees/internal/workdir"
)

// Remnants lists the task's rescues. One is spare if one of the holders, which are commits, has all its files.
func (s Store) Remnants(ctx context.Context, holders []repo.Hash) ([]remnant.Remnant, error) {
	all, err := s.all(ctx)
	if err != nil {
		return nil, err
	}
	var found []remnant.Remnant
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		hash := all[ref]
		spare, err := s.isSpare(ctx, hash, holders)
		if err != nil {
			return nil, err
		}
		bytes, err := branches.StrayBytes(ctx, s.Git, "", hash)
		if err != nil {
			return nil, err
		}
		found = append(found, remnant.Remnant{
			Kind:     remnant.Rescue,
			Name:     string(ref),
			Commit:   hash,
			Bytes:    bytes,
			OnlyHere: !spare,
			Remove:   func(ctx context.Context) error { return s.Git.UpdateRef(ctx, ref, "", hash, "clean") },
		})
	}
	return found, nil
}

func (s Store) isSpare(ctx context.Context, hash repo.Hash, holders []repo.Hash) (bool, error) {
	saved, err := s.Git.Commit(hash)
	if err != nil || len(saved.Parents) == 0 {
		return false, err
	}
	stray, err := branches.CountStray(ctx, s.Git, "", saved.Parents...)
	if err != nil || stray > 0 {
		return false, err
	}
	head := saved.Parents[0]
	changed, err := s.Git.Git(ctx, "diff-tree", "-r", "--name-only", "-z", string(head), string(hash))
	if err != nil {
		return false, err
	}
	for _, name := range workdir.SplitZ(changed) {
		if !s.isHeld(name, hash, holders) {
			return false, nil
		}
	}
	return true, nil
}

// isHeld reports whether a holder has a file just as the rescue has it, or lacks it as the rescue does.
func (s Store) isHeld(name string, rescue repo.Hash, holders []repo.Hash) bool {
	saved, err := s.Git.Lookup(rescue, name)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(holders, func(commit repo.Hash) bool {
		entry, err := s.Git.Lookup(commit, name)
		return err == nil && entry == saved
	})
}
