package land

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/engine"
	"kangentic/schema"
)

// conclude does all that follows once the base holds a landing. Each step may have been done before, by a command that
// was killed. The base has moved, so a failure only warns.
func (s *Service) conclude(ctx context.Context, n note, result *LandedTask) {
	if err := s.record(ctx, &n); err != nil {
		s.Notices.Warnf("%s has moved, but the card does not say so yet, and the next command tries again: %v", n.Landing.Base, err)
		return
	}
	finish := s.finishCard
	if n.Reverts {
		finish = s.reopenCard
	}
	if err := finish(ctx, n, result); err != nil {
		s.Notices.Warnf("%s has moved and the card says so, but it was not put in its column: %v", n.Landing.Base, err)
	}
	s.Notices.Warn(s.notes().remove(n.Task))
}

// record puts a landing or a revert on the board.
func (s *Service) record(ctx context.Context, n *note) error {
	task, err := s.current(ctx, n.Task)
	if task == nil || err != nil {
		return err
	}
	if n.Reverts {
		return s.recordRevert(ctx, task, n)
	}
	landing := n.Landing
	if landing.Already && task.Work.Landing.Commit == schema.CommitID(landing.Commit) {
		return nil
	}
	return s.Landings.RecordLanding(ctx, n.Task, gitboard.Landing{
		Base:   landing.Base,
		Commit: schema.CommitID(landing.Commit),
		Tip:    schema.CommitID(landing.Tip),
		How:    landing.How,
	})
}

// current returns nil for a task that has been deleted.
func (s *Service) current(ctx context.Context, id schema.TaskID) (task *gitboard.Task, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		if found := b.Task(id); found != nil && !found.Deleted {
			task = found
		}
		return nil
	})
	return task, err
}

// finishCard moves the card to Done and deletes its branch, unless the task has gone on since.
func (s *Service) finishCard(ctx context.Context, n note, result *LandedTask) error {
	task, err := s.current(ctx, n.Task)
	if task == nil || err != nil {
		return err
	}
	goesOn, err := s.goesOn(task, n)
	if goesOn || err != nil {
		return err
	}
	// A person's word, or a teammate's copy of the branch, does not show that the base has all of this one.
	landing := task.Work.Landing
	retires := task.MadeItsBranch() && landing.How != schema.ByWord && repo.Hash(landing.Tip) == n.Landing.Tip
	if retires {
		if err := s.Git.Keep(ctx, n.Task, task.Branch, n.Landing.Tip); err != nil {
			return err
		}
	}
	if err := s.move(ctx, n.Task, s.Layout.Layout.Done(), result); err != nil || !retires {
		return err
	}
	unlock, err := s.Locks.Task(n.Task)
	if err != nil {
		return err
	}
	defer unlock()
	result.BranchDeleted, err = s.Git.DeleteBranch(ctx, n.Task, task.Branch)
	return err
}

func (s *Service) goesOn(task *gitboard.Task, n note) (bool, error) {
	busy, err := s.Author.MidTurn(task.ID)
	if err != nil {
		return false, err
	}
	var local repo.Hash
	if task.Branch.Valid() && !n.Landing.Already {
		if local, err = s.Repo.Resolve(repo.BranchRef(task.Branch)); err != nil {
			return false, err
		}
	}
	if !busy && s.holds(n.Landing.Tip, local) {
		return false, nil
	}
	s.Notices.Notef("the work on %q has gone on since it was checked, so its card stays; %s lands the rest",
		gitboard.Excerpt(task.Title), schema.OpLand.On(task.ID))
	return true, nil
}

func (s *Service) move(ctx context.Context, id schema.TaskID, to schema.Column, result *LandedTask) error {
	change := engine.Change{Task: id, Draft: func(d *gitboard.Draft) error {
		return d.Move(id, d.Columns.Of(gitboard.ColumnRef{ID: to.ID, Name: to.Name, Role: to.Role}), gitboard.Place{})
	}}
	moved, err := s.Engine.Move(ctx, change)
	if err != nil {
		return fmt.Errorf("move it to %s: %w", to.Name, err)
	}
	result.Column = moved.Task.Column
	return nil
}
