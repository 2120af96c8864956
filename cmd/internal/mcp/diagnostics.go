package mcp

import (
	"time"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
)

type projectPage struct {
	api.Paging
	inProject
}

// taskPage asks for a page about one task, or about all.
type taskPage struct {
	TaskID string `json:"taskId,omitempty"`
	projectPage
}

func diagnosticTools() []tool {
	return []tool{
		define("kangentic_list_worktrees", reads,
			"List the tasks' worktrees, and how far each is behind its base.", listWorktrees),
		define("kangentic_tail_logs", reads, "List what the sessions' supervisors have logged, newest first.", tailLogs),
		define("kangentic_list_processes", reads,
			"List the dev servers and watchers that `kangentic proc start` runs, with state and port.", listProcesses),
		define("kangentic_get_recent_crashes", reads,
			"List the sessions that have failed, with their last output, newest first.", recentCrashes),
		define("kangentic_get_process_metrics", reads, "Measure the memory and CPU of each live session.", processMetrics),
	}
}

func listWorktrees(c *call, in projectPage) (api.Page[hooks.Checkout], error) {
	checkouts, err := c.Project.Checkouts()
	if err != nil {
		return api.Page[hooks.Checkout]{}, err
	}
	return api.PageOf(checkouts, in.Paging), nil
}

func tailLogs(c *call, in taskPage) (api.Page[hooks.LogLine], error) {
	lines, err := c.Project.SupervisorLogs(c.Ctx, in.TaskID)
	if err != nil {
		return api.Page[hooks.LogLine]{}, err
	}
	return newestFirst(lines, in.Paging), nil
}

func listProcesses(c *call, in taskPage) (api.Page[hooks.Process], error) {
	processes, err := c.Project.Processes(c.Ctx, in.TaskID)
	if err != nil {
		return api.Page[hooks.Process]{}, err
	}
	return api.PageOf(processes, in.Paging), nil
}

func recentCrashes(c *call, in struct {
	Since string `json:"sinceTs,omitempty"`
	projectPage
}) (api.Page[hooks.Crash], error) {
	var since time.Time
	if in.Since != "" {
		parsed, err := time.Parse(time.RFC3339, in.Since)
		if err != nil {
			return api.Page[hooks.Crash]{}, invalidf("sinceTs is %q; write it as 2026-01-31T09:30:00Z", in.Since)
		}
		since = parsed
	}
	crashes, err := c.Project.Crashes(c.Ctx, since)
	if err != nil {
		return api.Page[hooks.Crash]{}, err
	}
	return newestFirst(crashes, in.Within(10, api.DefaultLimit)), nil
}

func processMetrics(c *call, in projectPage) (api.Page[hooks.Footprint], error) {
	footprints, err := c.Project.Footprints(c.Ctx)
	if err != nil {
		return api.Page[hooks.Footprint]{}, err
	}
	return api.PageOf(footprints, in.Paging), nil
}
