package worktrees

import (
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/rescue"
)

// RescueRef is where a task's uncommitted files are saved when its worktree is removed. It need not exist.
func RescueRef(task schema.TaskID) repo.Ref { return rescue.Store{Task: task}.Ref() }
