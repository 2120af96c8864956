package render

import (
	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

// ShowMoved prints the outcome of add, move, spawn and resume.
func ShowMoved(e *env.Env, moved hooks.Moved) error {
	return e.Show(moved.Task, func() { Moved(e, moved) })
}

// Moved says where a card went, and which agent started for it.
func Moved(e *env.Env, moved hooks.Moved) {
	task := moved.Task
	switch {
	case moved.From == "":
		e.Linef("Added %s to %s.", Name(task), task.Column)
	case moved.From != task.Column:
		e.Linef("Moved %s from %s to %s.", Name(task), moved.From, task.Column)
	case moved.Started == nil:
		printUnmoved(e, task)
	}
	if moved.Started != nil {
		printStarted(e, moved)
	}
}

func printUnmoved(e *env.Env, task hooks.Task) {
	switch {
	case task.HeadingFor != "":
		e.Linef("%s waits in %s to move to %s.", Name(task), task.Column, task.HeadingFor)
	case task.Session != nil:
		e.Linef("%s is already in %s, and its %s session is %s.",
			Name(task), task.Column, task.Session.Agent, task.Session.State)
	default:
		e.Linef("%s is already in %s.", Name(task), task.Column)
	}
}

func printStarted(e *env.Env, moved hooks.Moved) {
	task := moved.Task
	queued := task.Session != nil && task.Session.State == schema.SessionQueued
	verb := "Started"
	if queued {
		verb = "Queued"
	} else if moved.Started.Resume != "" {
		verb = "Resumed"
	}
	e.Linef("%s %s in %s", verb, moved.Started.Agent, task.Worktree)
	e.Sayf("Follow it with `kangentic attach %s`, `peek %[1]s` or `wait %[1]s`.", task.ShortID)
	if queued {
		e.Sayf("It starts by itself when there is room: %s.", task.Session.Reason)
	}
}
