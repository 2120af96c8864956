package complete

import (
	"context"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

// Threads offers the id of each thread of the task that the first argument names, with its place.
func Threads(e *env.Env, args []string) Completer {
	return FromProject(e, func(ctx context.Context, p *hooks.Project, typed string) []string {
		if len(args) == 0 {
			return nil
		}
		threads, _ := p.Threads().List(ctx, args[0]) // an unknown task has none
		var offers []string
		for _, thread := range threads {
			if strings.HasPrefix(thread.ShortID, typed) {
				offers = append(offers, schema.OneLine(thread.ShortID)+"\t"+schema.OneLine(thread.Label()))
			}
		}
		return offers
	})
}
