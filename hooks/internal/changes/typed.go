package changes

import (
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/patch"
)

// FindFile returns the file of a diff that a person means by a path which they typed in the folder dir.
func (s *Service) FindFile(diff *TaskDiff, typed, dir string) (*patch.DiffFile, error) {
	worktree, _, err := s.Worktrees.Lookup(diff.Task)
	if err != nil {
		return nil, err
	}
	for _, path := range local.PathsFor(typed, dir, worktree.Path, s.Repo.Checkout, s.Repo.MainCheckout) {
		if file := diff.File(path); file != nil {
			return file, nil
		}
	}
	return nil, diff.NoSuchFile(typed)
}
