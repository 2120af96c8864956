package mcp

import "kangentic/hooks"

func attemptTools() []tool {
	return []tool{
		define("kangentic_compare_attempts", reads,
			"Compare the attempts at a task: checks, size, cost and time. null is unknown. Only a person can pick one.",
			compareAttempts),
	}
}

func compareAttempts(c *call, in struct{ ownTask }) (hooks.Comparison, error) {
	task, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return hooks.Comparison{}, err
	}
	return c.Project.Attempts().Compare(c.Ctx, task)
}
