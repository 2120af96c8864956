package tui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/adapters/history"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	// These bound what is drawn again at each change. The commands that the pane names have it all.
	mostEntries = 300
	mostLines   = 5000
)

// load calls show with a tab's content: once, or for the screen at each change.
func load(ctx context.Context, dir string, card *hooks.Card, on tab, show func(content)) error {
	p, err := hooks.Open(ctx, hooks.Options{Dir: dir, Notify: func(string) {}}) // the banners have the warnings
	if err != nil {
		return err
	}
	defer p.Close()
	id := string(card.ID)
	var loaded content
	switch {
	case (on == screenTab || on == transcriptTab) && card.Session == nil:
		loaded = remark("No agent has worked on this task in this clone.")
	case on == screenTab:
		return p.Mirror(ctx, id, func(screen string) { show(screenContent(screen)) })
	case on == transcriptTab:
		var transcript hooks.Transcript
		transcript, err = p.Transcript(ctx, hooks.TranscriptQuery{SessionRef: hooks.SessionRef{Task: id}, Last: mostEntries})
		loaded = transcriptContent(transcript)
	case on == historyTab:
		var entries []hooks.LogEntry
		entries, err = p.Log(ctx, id, mostEntries)
		loaded = historyContent(entries)
	case on == diffTab:
		loaded, err = loadDiff(ctx, p, card)
	default:
		var task hooks.Detail
		task, err = p.Show(ctx, id)
		loaded = commentsContent(task.Comments)
		if on == aboutTab {
			loaded = aboutContent(card, task)
		}
	}
	if err == nil {
		show(loaded)
	}
	return err
}

func remark(text string) content {
	return func(m *model, width int) []string { return styleAll(m.dim, m.wrap(text, width)) }
}

// indented wraps text under a lead, so that none of it can pass for a heading.
func (m *model) indented(lead, text string, width int) []string {
	lines := m.wrap(text, width-m.widthOf(lead))
	for i, line := range lines {
		lines[i] = lead + line
		lead = strings.Repeat(" ", m.widthOf(lead))
	}
	return lines
}

func aboutContent(card *hooks.Card, task hooks.Detail) content {
	return func(m *model, width int) (lines []string) {
		field := func(name string, values ...string) {
			for _, value := range values {
				if value != "" {
					lines = append(lines, m.indented(m.fit(m.dim.Styled(name), 11), value, width)...)
					name = ""
				}
			}
		}
		field("Title", task.Title)
		field("Column", task.Column)
		if task.Priority != schema.PriorityNone {
			field("Priority", string(task.Priority))
		}
		field("Labels", gitboard.JoinLabels(task.Labels))
		field("Assignee", task.Assignee)
		field("Blocked", task.BlockedReason)
		field("Waits for", task.WaitsFor...)
		if task.DeleteRequest != nil {
			field("Request", string(task.DeleteRequest.Agent)+" asks to delete this task")
		}
		if task.Branch != "" {
			field("Branch", fmt.Sprintf("%s, from %s", task.Branch, task.Base))
		}
		field("Worktree", task.Worktree)
		field("PR", string(task.PullRequest))
		if s := task.Session; s != nil {
			field("Agent", strings.TrimSpace(fmt.Sprintf("%s %s", s.Agent, s.Model))+", "+string(s.State), s.Reason, describeUsage(s.Usage), s.LastOutput)
		}
		if other := card.Teammate; other != nil {
			field("Teammate", fmt.Sprintf("%s: %s, %s at %s", other.By.Name(), other.Agent, other.State, when(other.At)))
		}
		for _, attachment := range task.Attachments {
			field("Attached", attachment.Name)
		}
		for _, lost := range task.Overridden {
			field("Overridden", fmt.Sprintf("%s's %s, by %s: %s", lost.By.Name(), lost.Field, lost.OverriddenBy.Name(), gitboard.Excerpt(lost.Value)))
		}
		if task.Description != "" {
			lines = append(append(lines, ""), m.wrap(task.Description, width)...)
		}
		return lines
	}
}

func describeUsage(usage schema.Usage) string {
	text := gitboard.Count(usage.Turns, "turn")
	if tokens := usage.InputTokens + usage.CachedTokens + usage.OutputTokens; tokens > 0 {
		text += fmt.Sprintf(", %d tokens", tokens)
	}
	if usage.CostUSD > 0 {
		text += fmt.Sprintf(", $%.2f", usage.CostUSD)
	}
	return text
}

func commentsContent(comments []hooks.Comment) content {
	if len(comments) == 0 {
		return remark("No comments yet. Press c to write one.")
	}
	return func(m *model, width int) (lines []string) {
		for _, comment := range comments {
			lines = append(lines, "", m.strong.Styled(oneLine(comment.Author))+"  "+m.dim.Styled(when(comment.At)))
			lines = append(lines, m.indented("  ", comment.Text, width)...)
		}
		return lines[1:]
	}
}

func historyContent(entries []hooks.LogEntry) content {
	return func(m *model, width int) (lines []string) {
		for _, e := range entries {
			who := cmp.Or(string(e.Agent), e.By.Name())
			if e.Actor == schema.ActorAutomation {
				who = "An automation"
			}
			lines = append(lines, m.indented(m.fit(m.dim.Styled(when(e.At)), 14), oneLine(who+": "+e.Summary), width)...)
		}
		return lines
	}
}

func screenContent(screen string) content {
	return func(*model, int) []string { return strings.Split(printable(strings.TrimRight(screen, " \n")), "\n") }
}

func transcriptContent(transcript hooks.Transcript) content {
	if len(transcript.Entries) == 0 {
		return remark("Nothing has been said yet.")
	}
	speakers := map[history.Role]string{history.RoleUser: "user", history.RoleError: "error"}
	return func(m *model, width int) (lines []string) {
		previous := ""
		for _, entry := range transcript.Entries {
			if speaker := cmp.Or(speakers[entry.Role], oneLine(string(transcript.Agent))); speaker != previous {
				lines = append(lines, "", m.strong.Styled(speaker))
				previous = speaker
			}
			if entry.Role == history.RoleTool {
				lines = append(lines, m.dim.Styled(oneLine("  ["+entry.Tool+"] "+entry.Text)))
			} else {
				lines = append(lines, m.indented("  ", entry.Text, width)...)
			}
		}
		return lines[min(len(lines), 1):]
	}
}

func loadDiff(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	patch, untracked, err := p.BranchDiff(ctx, card.Task)
	switch {
	case card.Branch == "":
		return remark("This task has no branch yet."), nil
	case patch == "" && len(untracked) == 0:
		return remark(fmt.Sprintf("%s changes nothing yet.", card.Branch)), err
	}
	return func(m *model, _ int) (lines []string) {
		for _, name := range untracked {
			lines = append(lines, m.good.Styled(" "+oneLine(name)+" (untracked)"))
		}
		inks := map[string]ansi.Style{"+": m.good, "-": m.bad, "@": m.accent, "d": m.strong, "i": m.dim}
		for line := range strings.Lines(patch) {
			if len(lines) >= mostLines {
				return append(lines[:mostLines], m.warn.Styled("`git diff` has the rest."))
			}
			lines = append(lines, inks[line[:1]].Styled(printable(strings.TrimRight(line, "\r\n"))))
		}
		return lines
	}, err
}
