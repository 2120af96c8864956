package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/gitboard"
	"kangentic/hooks"
)

// removals stands for as long as a commit that removed change files waits for an answer.
func (b *banners) removals() *banner {
	report := b.feed.Overview.Status.Report
	warnings := report.Warnings()
	if len(warnings) == 0 {
		return nil
	}
	if len(report.Removals) == 0 {
		return &banner{brief: "Commit before you push", full: warnings[0].Text, style: b.canvas.Warn, click: b.read}
	}
	const titleWidth = 24
	first := report.Removals[0]
	what := gitboard.Count(len(first.Files), "board file")
	if len(first.Tasks) > 0 {
		what = fmt.Sprintf("%q", b.canvas.Cut(first.Tasks[0].Title, titleWidth))
		if !first.Tasks[0].Gone {
			what = "changes to " + what
		}
	}
	if len(first.Tasks) > 1 || len(report.Removals) > 1 {
		what += " and more"
	}
	return &banner{
		brief: fmt.Sprintf("Commit %.7s removed %s", first.Commit, what),
		full:  describeRemovals(report.Removals) + "\n\nB brings the files back, and X lets them go.",
		style: b.canvas.Bad,
		hint:  keys.Hint{Key: "B", Word: "recover"},
		click: b.actions.recoverRemoved,
	}
}

func describeRemovals(removals []hooks.Removal) string {
	var texts []string
	for _, removal := range removals {
		texts = append(texts, hooks.DescribeRemoval(removal))
	}
	return strings.Join(texts, "\n\n")
}

func (a *actions) recoverRemoved() tea.Cmd {
	const after = "They come back as unshared changes. If the removal was meant, press n and then X."
	return a.askAboutRemovals("Bring back the removed files?", after, "recover", jobs.Recover)
}

func (a *actions) acceptRemoved() tea.Cmd {
	const after = "After your next sync, nobody on the team is asked about them."
	return a.askAboutRemovals("Let the removed files go?", after, "accept", jobs.Accept)
}

// askAboutRemovals answers only the removals that it shows, and none that arrives meanwhile.
func (a *actions) askAboutRemovals(title, after, yesWord string, jobFor func(hooks.RemovalAnswer) jobs.Job) tea.Cmd {
	removals := a.feed.Overview.Status.Removals
	if len(removals) == 0 {
		a.notice.Say("No removal of change files waits for an answer.")
		return nil
	}
	var answer hooks.RemovalAnswer
	for _, removal := range removals {
		answer.Commits = append(answer.Commits, string(removal.Commit))
	}
	a.confirm(title, describeRemovals(removals)+"\n\n"+after, yesWord, jobFor(answer))
	return nil
}
