package mcp

import "kangentic/hooks"

func checkTools() []tool {
	return []tool{
		define("kangentic_verify_task", adds,
			"Run the team's checks on your task's code. With background, kangentic_get_checks has the result.", verify),
		define("kangentic_get_checks", reads, "Say how a task's checks stand, with the failing output.", lastChecks),
	}
}

func verify(c *call, in struct {
	ownTask
	Background bool `json:"background,omitempty"`
}) (hooks.Checks, error) {
	task, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return hooks.Checks{}, err
	}
	if in.Background {
		return forAgent(c.Project.Verifier().Start(c.Ctx, task))
	}
	return forAgent(c.Project.Verifier().Verify(c.Ctx, task, nil))
}

func lastChecks(c *call, in struct{ ownTask }) (hooks.Checks, error) {
	task, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return hooks.Checks{}, err
	}
	return forAgent(c.Project.Verifier().Last(c.Ctx, task))
}

// forAgent keeps only the end of each failure's output. The rest is in its outputFile.
func forAgent(verified hooks.Verified, err error) (hooks.Checks, error) {
	const lines = 80
	for i, result := range verified.Checks.Results {
		verified.Checks.Results[i].Output = ""
		if !result.Passed() {
			verified.Checks.Results[i].Output = result.Tail(lines)
		}
	}
	return verified.Checks, err
}
