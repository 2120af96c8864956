package worktrees

import (
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/rescue"
)

// RescueRef is where a task's uncommitted files are saved when its worktree is removed. It need not exist.
func RescueRef(task schema.TaskID) repo.Ref { return rescue.Store{Task: task}.Ref() }

// CurrentRescue is RescueRef if that exists, and otherwise empty.
func CurrentRescue(git *repo.Repo, task schema.TaskID) (repo.Ref, error) {
	saved, err := git.Resolve(RescueRef(task))
	if saved == "" {
		return "", err
	}
	return RescueRef(task), err
}
