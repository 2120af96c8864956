package mcp

import "kangentic/hooks"

func updateTools() []tool {
	return []tool{
		define("kangentic_update_branch", adds,
			"Merge the base into your own task's branch, or rebase. A conflict changes nothing; with fix it is left "+
				"in your worktree: resolve it, then call again.", updateBranch),
	}
}

func updateBranch(c *call, in struct {
	ownTask
	Rebase bool `json:"rebase,omitempty"`
	Fix    bool `json:"fix,omitempty"`
}) (hooks.BranchUpdate, error) {
	task, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return hooks.BranchUpdate{}, err
	}
	return c.Project.Updates().Task(c.Ctx, task, hooks.UpdateOptions{Rebase: in.Rebase, Fix: in.Fix})
}
