package render

import (
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

// ShowMoved prints the outcome of add, move, spawn and resume.
func ShowMoved(e *env.Env, moved hooks.Moved) error {
	return e.Show(moved.Task, func() { Moved(e, moved) })
}

// Moved says where a card went, and which agent started for it.
func Moved(e *env.Env, moved hooks.Moved) {
	task := moved.Task
	result := outcome.Of(moved)
	switch result.Card {
	case outcome.Added:
		e.Linef("Added %s to %s.", Name(task), task.Column)
	case outcome.Moved:
		e.Linef("Moved %s from %s to %s.", Name(task), moved.From, task.Column)
	case outcome.WaitsToMove:
		e.Linef("%s waits in %s to move to %s.", Name(task), task.Column, task.HeadingFor)
	case outcome.AlreadyThere:
		printAlreadyThere(e, task)
	}
	switch {
	case task.Work.Checks.Is(hooks.ChecksRunning):
		e.Sayf("Its checks are running; `kangentic verify %s --last` waits for the result.", task.ShortID)
	case task.IsHeldByFiles():
		e.Sayf("`kangentic land %s --commit` commits its files, and lands it.", task.ShortID)
	case task.IsOffered():
		e.Sayf("`kangentic approve %s` lands it.", task.ShortID)
	}
	if result.Agent == "" {
		return
	}
	e.Linef("%s %s in %s", result.Agent, moved.Started.Agent, task.Worktree)
	e.Sayf("Follow it with `kangentic attach %s`, `peek %[1]s` or `wait %[1]s`.", task.ShortID)
	if result.Agent == outcome.Queued {
		e.Sayf("It starts by itself when there is room: %s.", task.Session.Reason)
	}
}

func printAlreadyThere(e *env.Env, task hooks.Task) {
	if task.Session == nil {
		e.Linef("%s is already in %s.", Name(task), task.Column)
		return
	}
	e.Linef("%s is already in %s, and its %s session is %s.",
		Name(task), task.Column, task.Session.Agent, task.Session.State)
}
