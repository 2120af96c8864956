package rest

import (
	"net/http"

	"kangentic/hooks"
)

func updateRoutes() []route {
	return []route{
		define("POST /api/update", http.StatusOK, "updateBranches",
			"Bring the base into tasks' branches. A conflict is an outcome, and no error.", updateBranches),
	}
}

type branchUpdates struct {
	Updates []hooks.BranchUpdate `json:"updates"`
}

func updateBranches(c *call, in struct {
	Tasks   []string `json:"tasks,omitempty"`
	All     bool     `json:"all,omitempty" jsonschema:"in place of tasks, every unfinished one whose branch is in this clone"`
	Rebase  bool     `json:"rebase,omitempty"`
	Rewrite bool     `json:"rewrite,omitempty" jsonschema:"let a rebase replace commits that have been pushed"`
	Fix     bool     `json:"fix,omitempty" jsonschema:"hand a conflict to the task's agent, and answer when that turn has ended"`
}) (branchUpdates, error) {
	options := hooks.UpdateOptions{Rebase: in.Rebase, Rewrite: in.Rewrite, Fix: in.Fix}
	updates, err := c.Project.Updates().Several(c.Ctx, hooks.UpdateRequest{Tasks: in.Tasks, All: in.All, Options: options})
	return branchUpdates{Updates: updates}, err
}
