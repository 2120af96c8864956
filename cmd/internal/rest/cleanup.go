package rest

import (
	"net/http"

	"kangentic/hooks"
)

func cleanupRoutes() []route {
	return []route{
		define("POST /api/clean", http.StatusOK, "clean",
			"Remove what finished tasks left in this clone. An agent may only make a dry run.", clean),
	}
}

func clean(c *call, in struct {
	Tasks  []string `json:"tasks,omitempty" jsonschema:"by default, every task that is in Done or deleted"`
	Force  bool     `json:"force,omitempty" jsonschema:"also destroy the named tasks' work that exists nowhere else"`
	DryRun bool     `json:"dryRun,omitempty"`
}) (hooks.Cleaned, error) {
	return c.Project.Cleanup().Clean(c.Ctx, hooks.CleanRequest{Tasks: in.Tasks, Force: in.Force, DryRun: in.DryRun})
}
