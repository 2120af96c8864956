package rest

import (
	"net/http"

	"kangentic/hooks"
)

func whyRoute() route {
	return define("GET /api/why", http.StatusOK, "why",
		"Trace a line of code to its task, agents, review and cost. task is null if it comes from none.", why)
}

func why(c *call, in struct {
	Path     string `json:"path" jsonschema:"from the top of the repository"`
	Line     int    `json:"line"`
	Revision string `json:"rev,omitempty" jsonschema:"where the line is counted; by default, the server's checkout"`
}) (hooks.Origin, error) {
	return c.Project.Origins().Trace(c.Ctx, hooks.LineQuestion{Path: in.Path, Line: in.Line, Revision: in.Revision})
}
