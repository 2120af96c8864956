package render

import (
	"cmp"
	"fmt"

	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Log prints events with their time and author.
func Log(e *env.Env, entries []hooks.LogEntry, withTitles bool) {
	paint := NewPainter(e)
	for _, entry := range entries {
		who := entry.By.Name()
		if entry.Actor != schema.ActorPerson {
			who = fmt.Sprintf("%s (%s)", cmp.Or(string(entry.Agent), who), entry.Actor)
		}
		what := entry.Summary
		if withTitles {
			what = fmt.Sprintf("%q %s", gitboard.Excerpt(entry.Title), what)
		}
		when := paint.Faint(Time(entry.At))
		fmt.Fprintln(e.Out, when, paint.Color(Cyan, entry.ShortID), schema.OneLine(who+": "+what))
		if lost := entry.Overrode; lost != nil {
			e.Linef("    at the same time as %s, whose %s was overridden: %s",
				lost.By.Name(), lost.Field, gitboard.Excerpt(lost.Value))
		}
	}
}

// Changes prints the events that a command is about, or the first of very many.
func Changes(e *env.Env, entries []hooks.LogEntry) {
	const listed = 50
	for _, entry := range entries[:min(len(entries), listed)] {
		e.Linef("  %s %q %s", entry.ShortID, gitboard.Excerpt(entry.Title), entry.Summary)
	}
	if more := len(entries) - listed; more > 0 {
		e.Linef("  and %d more", more)
	}
}

// Run prints one run of an automation.
func Run(e *env.Env, run hooks.Run, withOutput bool) {
	line := fmt.Sprintf("%s %s %-11s %q (%s, %s)",
		Time(run.At), run.ShortID, run.Status, run.Name, run.Column, run.Trigger)
	if run.Detail != "" {
		line += ": " + run.Detail
	}
	e.Linef("%s", line)
	if withOutput && run.Output != "" {
		e.Block("    ", run.Output)
	}
}
