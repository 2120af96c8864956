package survey

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/workdir"
)

// followRenames looks for the branches that are gone under other names.
func (s *surveyor) followRenames(ctx context.Context, subjects []*subject) error {
	gone := slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return sub.Local || sub.asked == "" })
	if len(gone) == 0 {
		return nil
	}
	moves, err := repo.BranchMoves(ctx, s.git)
	if err != nil {
		return err
	}
	renamed := newNames(moves)
	for _, sub := range gone {
		name := sub.asked
		if logged := renamed[name]; logged != "" {
			name = logged
		} else if current := s.worktrees.successorOf(sub.task, sub.asked); current != "" && current != sub.base {
			name = current
		}
		if tip, _ := s.resolve(repo.BranchRef(sub.asked)); tip != "" {
			name = sub.asked // it has been given its old name back
		}
		if err := s.locate(sub, name); err != nil {
			return err
		}
	}
	return nil
}

// newNames maps each name that a branch has had to the one that it has. A reflog goes with its branch.
func newNames(moves []repo.BranchMove) map[schema.Branch]schema.Branch {
	names := map[schema.Branch]schema.Branch{}
	for _, move := range moves {
		if rest, isRename := strings.CutPrefix(move.Reason, "Branch: renamed refs/heads/"); isRename {
			old, _, _ := strings.Cut(rest, " ")
			names[schema.Branch(old)] = move.Branch
		}
	}
	return names
}

// worktrees looks into the tasks' own worktrees. One that cannot be read tells nothing.
type worktrees struct {
	git *repo.Repo
	// admins is nil until it is first needed.
	admins map[schema.TaskID]gitadmin.Dir
}

func (w *worktrees) of(task schema.TaskID) gitadmin.Dir {
	if w.admins == nil {
		w.admins = map[schema.TaskID]gitadmin.Dir{}
		all, _ := gitadmin.List(w.git)
		for _, admin := range all {
			if owner := admin.Owner(); owner != "" {
				w.admins[owner] = admin
			}
		}
	}
	return w.admins[task]
}

// successorOf returns the branch that a task's worktree is on, if it was made on one that is gone.
func (w *worktrees) successorOf(task schema.TaskID, gone schema.Branch) schema.Branch {
	admin := w.of(task)
	if admin == "" || gitadmin.Of(admin.Checkout()) != admin {
		return ""
	}
	// The board may name a branch with which a teammate started over.
	if rec, err := record.Read(w.git, task); err != nil || rec.Branch != gone {
		return ""
	}
	branch, _ := workdir.CurrentBranch(admin.Checkout())
	return branch
}

func (w *worktrees) isMerging(task schema.TaskID) bool {
	admin := w.of(task)
	return admin != "" && slices.ContainsFunc(gitadmin.HalfWayNames(), admin.Has)
}
