package render

import (
	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// OfferCommit lists a task's uncommitted files, and asks whether they should land too.
func OfferCommit(e *env.Env, task hooks.LandSubject, files []string) bool {
	const shown = 30
	e.Sayf("%s has %s:", task.Name(), gitboard.Count(len(files), "uncommitted file"))
	for _, file := range files[:min(len(files), shown)] {
		e.Sayf("  %s", schema.OneLine(file))
	}
	if len(files) > shown {
		e.Sayf("  and %d more", len(files)-shown)
	}
	return e.Confirm("Commit them, and land them too?") == nil
}
