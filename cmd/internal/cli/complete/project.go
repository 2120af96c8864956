package complete

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

// FromProject offers values from the board. It is silent about any trouble, since it runs while someone types.
func FromProject(e *env.Env, list func(ctx context.Context, p *hooks.Project, typed string) []string) Completer {
	return func(ctx context.Context, typed string) []string {
		e.Dirs = slices.Compact(e.Dirs) // cobra parses the flags twice to complete
		if err := e.EnterDirs(); err != nil {
			return nil
		}
		p, err := hooks.Open(ctx, hooks.Options{Dir: ".", OnNotice: func(schema.Notice) {}})
		if err != nil {
			return nil
		}
		defer p.Close()
		return StartingWith(typed, list(ctx, p, typed))
	}
}

// Tasks offers the id of each task, with its title.
func Tasks(e *env.Env) Completer { return FromProject(e, taskIDs) }

// TaskArg completes the arguments of a command whose first argument is a task.
func TaskArg(e *env.Env) cobra.CompletionFunc { return Args(Tasks(e)) }

func taskIDs(ctx context.Context, p *hooks.Project, typed string) []string {
	tasks, err := hooks.TaskNames(ctx, p, hooks.Filter{All: true})
	if err != nil {
		return nil
	}
	var ids []string
	for _, task := range tasks {
		id := task.ShortID
		if len(typed) > len(id) {
			id = string(task.ID)
		}
		ids = append(ids, cobra.CompletionWithDesc(id, schema.OneLine(task.Title)))
	}
	return ids
}

// Columns offers the name of each column, and then the extra words.
func Columns(e *env.Env, extra ...string) Completer {
	return FromProject(e, func(_ context.Context, p *hooks.Project, _ string) []string {
		layout, _ := p.Layout()
		var names []string
		for _, column := range layout.Columns {
			names = append(names, schema.OneLine(column.Name))
		}
		return append(names, extra...)
	})
}
