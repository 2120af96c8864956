package mcp

import (
	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

// call is one use of a tool.
type call struct {
	api.Call
	// dir is the server's folder, and agent is who calls.
	dir   string
	agent schema.AgentName
}

// inProject is the argument that lets a tool work another board.
type inProject struct {
	Project string `json:"project,omitempty"`
}

func (in inProject) project() string { return in.Project }

// projectIn returns the board that a tool's arguments name. It is empty for the server's own.
func projectIn(arguments any) string {
	if named, ok := arguments.(interface{ project() string }); ok {
		return named.project()
	}
	return ""
}

// optionsFor says how to open a named board, or the server's own.
func (c *call) optionsFor(project string) (hooks.Options, error) {
	options := hooks.Options{Dir: c.dir, Agent: c.agent, OnNotice: c.Notify}
	if project == "" {
		return options, nil
	}
	dir, err := hooks.LocateProject(project, c.dir)
	if err != nil {
		return hooks.Options{}, err
	}
	options.Dir = dir
	return options, nil
}

// taskOrOwn returns the task that was named, or else the caller's.
func (c *call) taskOrOwn(name string) (string, error) {
	if name != "" {
		return name, nil
	}
	id, err := c.Project.CurrentTask(c.Ctx, "", "")
	if err != nil {
		return "", invalidf("taskId is needed, since %w", err)
	}
	return string(id), nil
}

// invalidf refuses a tool's arguments. The message names the one at fault.
func invalidf(format string, args ...any) error { return schema.Invalid.Errorf("", format, args...) }
