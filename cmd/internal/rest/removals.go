package rest

import (
	"net/http"

	"kangentic/hooks"
)

func removalRoutes() []route {
	return []route{
		define("GET /api/removals", http.StatusOK, "listRemovals",
			"List the commits that removed change files which are still missing.", listRemovals),
		define("POST /api/removals/recover", http.StatusOK, "recoverRemovals",
			"Bring removed change files back as unshared changes.", recoverRemovals),
		define("POST /api/removals/accept", http.StatusOK, "acceptRemovals",
			"Let removed change files go. An agent may not.", acceptRemovals),
	}
}

type removalList struct {
	Removals        []hooks.Removal `json:"removals"`
	RemovalsUnknown bool            `json:"removalsUnknown"`
}

func listRemovals(c *call, _ struct{}) (removalList, error) {
	outcome, err := c.Project.Removals().List(c.Ctx)
	return removalList{Removals: outcome.Others, RemovalsUnknown: outcome.RemovalsUnknown}, err
}

type namedRemovals struct {
	Commits []string `json:"commits,omitempty" jsonschema:"by default, those that wait for an answer"`
}

func recoverRemovals(c *call, in struct {
	namedRemovals
	All bool `json:"all,omitempty" jsonschema:"also the older and the accepted ones"`
}) (hooks.RemovalOutcome, error) {
	return c.Project.Removals().Recover(c.Ctx, hooks.RemovalAnswer{Commits: in.Commits, All: in.All})
}

func acceptRemovals(c *call, in namedRemovals) (hooks.RemovalOutcome, error) {
	return c.Project.Removals().Accept(c.Ctx, hooks.RemovalAnswer{Commits: in.Commits})
}
