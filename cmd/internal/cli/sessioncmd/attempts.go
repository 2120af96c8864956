package sessioncmd

import (
	"context"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

// startAttempts is `spawn --attempts`.
func (o *spawnOptions) startAttempts(ctx context.Context, e *env.Env, p *hooks.Project, spawn hooks.Spawn) error {
	if spawn.Task == "" && spawn.Title == "" {
		return usage.Errorf("--attempts needs a TASK, or --title for a new one")
	}
	started, err := p.Attempts().Start(ctx, hooks.NewAttempts{
		Task:        spawn.Task,
		Title:       spawn.Title,
		Description: spawn.Description,
		Agents:      o.attempts,
		Column:      o.column,
		Base:        spawn.Base,
	})
	if err != nil {
		return err
	}
	var tasks []hooks.Task
	for _, moved := range started {
		tasks = append(tasks, moved.Task)
	}
	return e.Show(tasks, func() {
		for _, moved := range started {
			e.Linef("%s %s in %s.", outcome.Of(moved).Agent, render.Name(moved.Task), moved.Task.Column)
		}
		e.Sayf("`kangentic compare %s` sets them side by side.", tasks[0].ShortID)
	})
}
