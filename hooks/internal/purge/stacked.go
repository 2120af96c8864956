package purge

import (
	"fmt"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// eraseFromStacked takes a purged task's branch out of the records of the worktrees that were started from it.
func (s *Service) eraseFromStacked(purged schema.TaskID) error {
	tasks, err := s.Worktrees.Tasks()
	if err != nil {
		return err
	}
	for _, task := range tasks {
		base, err := s.Worktrees.RecordedBase(task)
		if err != nil {
			return err
		}
		if !base.NamedAfter(purged) {
			continue
		}
		if err := s.renameBase(task, base, purged); err != nil {
			return err
		}
	}
	return nil
}

// renameBase does not wait for the task's lock, since any command may come to do this. The next one tries again.
func (s *Service) renameBase(task schema.TaskID, base schema.Branch, purged schema.TaskID) error {
	unlock, locked, err := private.TryLock(s.Clone.Home.Clone.TaskLock(task))
	if err != nil {
		return err
	}
	if !locked {
		return fmt.Errorf("task %s, which started from the purged task %s, is being moved; let that end", task, purged)
	}
	defer unlock()
	return s.Worktrees.RenameRecordedBase(task, base, schema.PurgedBranch(purged))
}
