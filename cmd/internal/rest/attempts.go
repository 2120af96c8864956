package rest

import (
	"net/http"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func attemptRoutes() []route {
	return []route{
		define("POST /api/tasks/{task}/attempts", http.StatusCreated, "startAttempts",
			"Let several agents try a task, each on a card of its own. If one cannot start, none is kept.", startAttempts),
		define("GET /api/tasks/{task}/attempts", http.StatusOK, "compareAttempts",
			"Set a task's attempts side by side. A figure that is unknown is null.", compareAttempts),
		define("POST /api/tasks/{task}/attempts/verify", http.StatusOK, "verifyAttempts",
			"Run the checks of the attempts that have no result, and then compare them.", verifyAttempts),
		define("POST /api/tasks/{task}/pick", http.StatusOK, "pickAttempt",
			"Keep this attempt, and retire the others at its task. An agent may not.", pickAttempt),
	}
}

type startedAttempts struct {
	Attempts []hooks.Task `json:"attempts"`
}

func startAttempts(c *call, in struct {
	namedTask
	Agents []string      `json:"agents" jsonschema:"One entry for each attempt: AGENT, AGENT:MODEL, or a profile."`
	Column string        `json:"column,omitempty" jsonschema:"Where they start; by default, the first column that runs agents."`
	Base   schema.Branch `json:"base,omitempty"`
}) (startedAttempts, error) {
	request := hooks.NewAttempts{Task: in.Task, Agents: in.Agents, Column: in.Column, Base: in.Base}
	started, err := c.Project.Attempts().Start(c.Ctx, request)
	return startedAttempts{Attempts: api.Map(started, func(moved hooks.Moved) hooks.Task { return moved.Task })}, err
}

func compareAttempts(c *call, in namedTask) (hooks.Comparison, error) {
	return c.Project.Attempts().Compare(c.Ctx, in.Task)
}

func verifyAttempts(c *call, in namedTask) (hooks.Comparison, error) {
	return c.Project.Attempts().Verify(c.Ctx, in.Task, nil)
}

func pickAttempt(c *call, in namedTask) (hooks.PickedAttempt, error) {
	return c.Project.Attempts().Pick(c.Ctx, in.Task)
}
