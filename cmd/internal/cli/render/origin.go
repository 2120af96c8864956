package render

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Origin prints where a line comes from.
func Origin(e *env.Env, origin hooks.Origin) {
	page := detailPage{env: e, paint: NewPainter(e)}
	label := fmt.Sprintf("%s:%d", schema.OneLine(origin.Path), origin.Line)
	fmt.Fprintln(e.Out, page.paint.Bold(label), schema.OneLine(strings.TrimSpace(origin.Text)))
	if c := origin.Commit; c != nil {
		page.fieldf("Commit", "%s %s (%s, %s)", c.ID.Short(), c.Subject, c.Author.Name(), Time(c.At))
	}
	switch {
	case origin.Task != nil:
		page.originFields(origin)
		page.originSections(origin)
	case origin.Commit != nil:
		e.Linef("This line comes from no task: its commit is part of no task's work that this board knows of.")
	case len(origin.Gaps) == 0:
		e.Linef("This line is not committed yet, so it comes from no task.")
	}
	for i, gap := range origin.Gaps {
		if i == 0 {
			fmt.Fprintln(e.Out)
		}
		e.Linef("%s", gap.Explain())
	}
}

func (p detailPage) originFields(origin hooks.Origin) {
	task := origin.Task
	name := "Task"
	if origin.Reverts {
		name = "Revert of"
	}
	switch {
	case task.Title == "":
		p.field(name, task.ShortID)
	case task.Deleted:
		p.fieldf(name, "%s %s (deleted)", task.ShortID, task.Title)
	default:
		p.fieldf(name, "%s %s (%s)", task.ShortID, task.Title, task.Column)
	}
	if !origin.Reverts {
		p.field("Landed", landingLine(origin))
	}
	p.field("PR", string(task.PullRequest))
	for _, s := range origin.Sessions {
		parts := []string{strings.TrimSpace(string(s.Agent) + " " + s.Model)}
		if s.Track != schema.MainTrack {
			parts[0] += " (isolated)"
		}
		if s.By != "" {
			parts[0] += " for " + s.By.Name()
		}
		p.field("Agent", strings.Join(append(parts, usageParts(s.Usage)...), ", "))
	}
	if cost := origin.Usage.CostUSD; cost > 0 {
		bound := ""
		if origin.LacksACost() {
			bound = "at least "
		}
		p.fieldf("Cost", "%s$%.2f for the whole task", bound, cost)
	}
	if task.Title != "" {
		p.field("Review", reviewLine(origin))
	}
	for _, approval := range origin.Approvals {
		p.fieldf("Approved", "in %s by %s, %s", approval.Column, approval.By.Name(), Time(approval.At))
	}
}

func landingLine(origin hooks.Origin) string {
	landing := origin.Landing
	switch {
	case landing == nil:
		return "not yet"
	case landing.How == "":
		return "with commit " + landing.Commit.Short()
	case landing.How == schema.ByWord:
		return fmt.Sprintf("in %s, by a person's word", landing.Base)
	case landing.How == schema.ByPullRequest:
		return fmt.Sprintf("in %s by a pull request, with commit %s", landing.Base, landing.Commit.Short())
	}
	return fmt.Sprintf("in %s by a %s, with commit %s", landing.Base, landing.How, landing.Commit.Short())
}

func usageParts(used schema.Usage) []string {
	parts := []string{gitboard.Count(used.Turns, "turn")}
	if tokens := used.InputTokens + used.CachedTokens + used.OutputTokens; tokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens", tokens))
	}
	if used.CostUSD > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", used.CostUSD))
	}
	return parts
}

func reviewLine(origin hooks.Origin) string {
	if len(origin.Threads) == 0 {
		return "no line comments"
	}
	resolved := 0
	var names []string
	for _, thread := range origin.Threads {
		if thread.Resolved {
			resolved++
		}
		if name := schema.Person(thread.Comments[0].Author).Name(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	count := gitboard.Count(len(origin.Threads), "thread")
	return fmt.Sprintf("%s by %s; %d resolved", count, strings.Join(names, ", "), resolved)
}

func (p detailPage) originSections(origin hooks.Origin) {
	p.section("Description", origin.Task.Description)
	for _, thread := range origin.Threads {
		if !thread.InThisFile {
			continue
		}
		state := "open"
		if thread.Resolved {
			state = "resolved"
		}
		fmt.Fprintf(p.env.Out, "\n%s  %s\n", p.paint.Bold("Thread on "+schema.OneLine(thread.Label())), p.paint.Faint(state))
		discussion(p.env, thread.Line, thread.Quote, thread.Comments)
	}
}
