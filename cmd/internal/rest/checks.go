package rest

import (
	"net/http"

	"kangentic/hooks"
)

func checkRoutes() []route {
	return []route{
		orAccepted[hooks.Verified](define("POST /api/tasks/{task}/verify", http.StatusOK, "verifyTask",
			"Run the team's checks on a task's code. A check that fails is no error: see checks.state.", verify),
			"The checks run in the background"),
		define("GET /api/tasks/{task}/checks", http.StatusOK, "getTaskChecks",
			"Say how a task's checks stand, with the output of their last run.", lastChecks),
		define("POST /api/tasks/{task}/checks/fix", http.StatusOK, "fixTaskChecks",
			"Give the output of a task's failed checks to its agent.", fixChecks),
	}
}

func verify(c *call, in struct {
	namedTask
	Background bool `json:"background,omitempty" jsonschema:"answer at once; the stream of events tells of the result"`
}) (hooks.Verified, error) {
	if in.Background {
		c.status = http.StatusAccepted
		return c.Project.Verifier().Start(c.Ctx, in.Task)
	}
	return c.Project.Verifier().Verify(c.Ctx, in.Task, nil)
}

func lastChecks(c *call, in struct{ namedTask }) (hooks.Verified, error) {
	return c.Project.Verifier().Last(c.Ctx, in.Task)
}

func fixChecks(c *call, in struct{ namedTask }) (hooks.ToldAuthor, error) {
	return c.Project.Verifier().Fix(c.Ctx, in.Task)
}
