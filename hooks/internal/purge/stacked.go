package purge

import (
	"fmt"
	"regexp"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// recordedBase finds the base in the record of a worktree.
var recordedBase = regexp.MustCompile(`"base":\s*"((?:[^"\\]|\\.)*)"`)

// eraseFromStacked takes a purged task's branch out of the records of the worktrees that were started from it.
func (s *Service) eraseFromStacked(purged schema.TaskID) error {
	tasks, err := s.Worktrees.Tasks()
	if err != nil {
		return err
	}
	for _, task := range tasks {
		record, err := private.Read(s.Clone.Home.Clone.WorktreeRecord(task))
		if err != nil {
			return err
		}
		if !hasBaseOf(record, purged) {
			continue
		}
		if err := s.renameBase(task, purged); err != nil {
			return err
		}
	}
	return nil
}

func hasBaseOf(record []byte, task schema.TaskID) bool {
	match := recordedBase.FindSubmatch(record)
	return match != nil && schema.Branch(match[1]).NamedAfter(task)
}

// renameBase does not wait for the task's lock, since any command may come to do this. The next one tries again.
func (s *Service) renameBase(task, purged schema.TaskID) error {
	clone := s.Clone.Home.Clone
	unlock, locked, err := private.TryLock(clone.TaskLock(task))
	if err != nil {
		return err
	}
	if !locked {
		return fmt.Errorf("task %s, which started from the purged task %s, is being moved; let that end", task, purged)
	}
	defer unlock()
	record, err := private.Read(clone.WorktreeRecord(task))
	if !hasBaseOf(record, purged) || err != nil {
		return err
	}
	base := fmt.Appendf(nil, `"base": %q`, schema.PurgedBranch(purged))
	return private.Write(clone.WorktreeRecord(task), recordedBase.ReplaceAllLiteral(record, base))
}
