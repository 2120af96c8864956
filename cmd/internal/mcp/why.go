package mcp

import (
	"kangentic/hooks"
)

func whyTool() tool {
	return define("kangentic_why", reads,
		"Trace a line of code to the task that wrote it, with its review, agents and cost. task is null if none did. "+
			"path starts at the top of the repository. The line is counted in your checkout, or in rev.", why)
}

// origin has each gap as a sentence too.
type origin struct {
	hooks.Origin
	NotKnown []string `json:"notKnown,omitempty"`
}

func why(c *call, in struct {
	inProject
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Revision string `json:"rev,omitempty"`
}) (origin, error) {
	traced, err := c.Project.Origins().Trace(c.Ctx, hooks.LineQuestion{Path: in.Path, Line: in.Line, Revision: in.Revision})
	found := origin{Origin: traced}
	for _, gap := range traced.Gaps {
		found.NotKnown = append(found.NotKnown, gap.Explain())
	}
	return found, err
}
