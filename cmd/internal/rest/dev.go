package rest

import (
	"net/http"
	"time"

	"kangentic/hooks"
)

// devWait is how long a request waits for a dev server to listen.
const devWait = 20 * time.Second

func devRoutes() []route {
	start := define("POST /api/tasks/{task}/dev", http.StatusOK, "startDevServer",
		"Run the layout's devCommand in a task's worktree, unless it runs already, and wait until it listens.", startDev)
	return []route{
		orAccepted[hooks.DevServer](start, "It is still starting. The task has it as `server` once it listens."),
		define("DELETE /api/tasks/{task}/dev", http.StatusOK, "stopDevServer", "Stop a task's dev server.", stopDev),
	}
}

func startDev(c *call, in namedTask) (hooks.DevServer, error) {
	server, err := c.Project.Workplaces().StartDev(c.Ctx, hooks.DevStart{Task: in.Task, Timeout: devWait, KeepStarting: true})
	if server.State == hooks.ProcessStarting {
		c.status = http.StatusAccepted
	}
	return server, err
}

func stopDev(c *call, in namedTask) (hooks.DevServer, error) {
	return c.Project.Workplaces().StopDev(c.Ctx, in.Task)
}
