package live

import (
	"context"
	"path/filepath"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// branchesOf returns a task's branch and base, if its work may yet change: here, or by a teammate's push.
func branchesOf(task *view.Task) []schema.Branch {
	isOpen := task.Work.Open && task.Branch != ""
	if task.Worktree == "" && !task.Work.Due && !isOpen {
		return nil
	}
	var branches []schema.Branch
	for _, branch := range []schema.Branch{task.Branch, task.Base} {
		if branch.Valid() {
			branches = append(branches, branch)
		}
	}
	return branches
}

// openCards returns the cards whose branches any other work may come to conflict with.
func openCards(ctx context.Context, rooms *open.Rooms) []gitboard.Card {
	var cards []gitboard.Card
	err := rooms.Board.View(ctx, func(b *gitboard.Board) error {
		cards = work.OpenCards(b)
		return nil
	})
	rooms.Notices.Warn(err)
	return cards
}

// workSources is what some tasks' work follows from. Both lists are sorted, once tidy has been called.
type workSources struct {
	branches  []schema.Branch
	worktrees []string
}

func (s *workSources) add(branches []schema.Branch, worktree string) {
	s.branches = append(s.branches, branches...)
	if worktree != "" {
		s.worktrees = append(s.worktrees, worktree)
	}
}

func (s *workSources) tidy() {
	s.branches = eachOnce(s.branches)
	s.worktrees = eachOnce(s.worktrees)
}

func (s *workSources) equal(other *workSources) bool {
	return slices.Equal(s.branches, other.branches) && slices.Equal(s.worktrees, other.worktrees)
}

// files returns those that a commit to one of the branches writes, or a fetch of one, or a merge that stops half-way.
func (s *workSources) files(rooms *open.Rooms) []string {
	var files []string
	for _, branch := range s.branches {
		files = append(files, refFile(rooms, repo.BranchRef(branch)))
		// A task's branch may track its base, and is pushed under its own name all the same.
		upstream, _ := rooms.Repo.Upstream(branch)
		for _, fetched := range []repo.Ref{upstream.Tracking, rooms.Repo.TrackingRef(upstream.Remote, branch)} {
			if fetched != "" {
				files = append(files, refFile(rooms, fetched))
			}
		}
	}
	for _, worktree := range s.worktrees {
		files = append(files, worktrees.HalfWayFiles(worktree)...)
	}
	return eachOnce(files)
}

func refFile(rooms *open.Rooms, name repo.Ref) string {
	return filepath.Join(rooms.Clone.Home.Clone.GitDir, string(name))
}
