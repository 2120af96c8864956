package jobs

import (
	"fmt"
	"strings"

	"kangentic/hooks"
	"kangentic/schema"
)

// describeMove says where a card went, and what became of its agent.
func describeMove(moved hooks.Moved) string {
	return strings.TrimSpace(describeArrival(moved) + " " + describeLaunch(moved))
}

func describeArrival(moved hooks.Moved) string {
	task := moved.Task
	switch moved.From {
	case "":
		return fmt.Sprintf("Added %s to %s.", task.ShortID, task.Column)
	case task.Column:
		return ""
	}
	return fmt.Sprintf("Moved %s to %s.", task.ShortID, task.Column)
}

func describeLaunch(moved hooks.Moved) string {
	launch := moved.Started
	session := moved.Task.Session
	switch {
	case launch == nil:
		return ""
	case session != nil && session.State == schema.SessionQueued:
		return fmt.Sprintf("Queued %s: %s.", launch.Agent, session.Reason)
	case launch.Resume != "":
		return fmt.Sprintf("Resumed %s.", launch.Agent)
	}
	return fmt.Sprintf("Started %s.", launch.Agent)
}
