package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	titleLines   = 2
	previewLines = 3
)

// pose is a card at a width.
type pose struct {
	task  schema.TaskID
	width int
}

// cardLines draws a card again only if it is selected or moves: wrapping text is most of a frame's cost.
func (m *model) cardLines(id schema.TaskID, width int) []string {
	if card := m.Cards[id]; id == m.selected || card == nil || moves(card) {
		return m.drawCard(id, width)
	}
	key := pose{id, width}
	if m.drawn[key] == nil {
		m.drawn[key] = m.drawCard(id, width)
	}
	return m.drawn[key]
}

func moves(card *hooks.Card) bool {
	s := card.Session
	return card.Shift != "" || s != nil && (isWorking(s.State) || !s.RetryAt.IsZero())
}

func (m *model) drawCard(id schema.TaskID, width int) []string {
	f := frame{Border: lipgloss.RoundedBorder(), ink: m.line}
	card := m.Cards[id]
	switch {
	case id == m.selected && m.carried != nil:
		f.Border = lipgloss.DoubleBorder()
		f.ink = m.accent
	case id == m.selected:
		f.Border = lipgloss.ThickBorder()
		f.ink = m.accent
	case card != nil && card.NeedsPerson():
		f.ink = m.warn
	}
	if card == nil {
		return m.framed(f, []string{m.dim.Styled("…")}, width)
	}
	f.topLeft = m.dim.Styled(card.ShortID)
	f.topRight = m.priority(card.Priority)
	f.bottom = m.tags(&card.Task)
	room := width - 4
	lines := m.gist(card.Title, room, titleLines)
	if id == m.selected {
		styleAll(m.strong, lines)
	}
	return m.framed(f, slices.Concat(lines, m.standing(card, room), m.preview(card, room), m.flow(m.badges(card), room)), width)
}

func (m *model) priority(priority schema.Priority) string {
	switch priority {
	case schema.PriorityNone:
		return ""
	case schema.PriorityUrgent:
		return m.bad.Bold().Styled(string(priority))
	case schema.PriorityHigh:
		return m.warn.Styled(string(priority))
	}
	return m.dim.Styled(oneLine(string(priority)))
}

func (m *model) tags(task *hooks.Task) string {
	var tags []string
	if task.Assignee != "" {
		tags = append(tags, "@"+strings.TrimPrefix(task.Assignee, "@"))
	}
	for _, label := range task.Labels {
		tags = append(tags, "#"+string(label))
	}
	if tags == nil {
		return ""
	}
	return m.dim.Styled(oneLine(strings.Join(tags, " ")))
}

// state is a session's state as a sign and a word.
func (m *model) state(state schema.SessionState) string {
	word := oneLine(string(state))
	switch state {
	case schema.SessionRunning, schema.SessionStarting:
		return m.good.Styled(m.spinner.View() + " " + word)
	case schema.SessionWaiting:
		return m.warn.Bold().Styled("! " + word)
	case schema.SessionFailed:
		return m.bad.Bold().Styled("✗ " + word)
	case schema.SessionIdle:
		return m.accent.Styled("● " + word)
	case schema.SessionQueued:
		return m.dim.Styled("○ " + word)
	default:
		return m.dim.Styled("■ " + word)
	}
}

// standing says what the card is doing or waiting for, and why.
func (m *model) standing(card *hooks.Card, room int) []string {
	because := func(line string, ink ansi.Style, reason string) []string {
		return append([]string{line}, styleAll(ink, m.gist(reason, room, 2))...)
	}
	s := card.Session
	switch {
	case card.Shift != "":
		return []string{m.good.Styled(m.spinner.View() + " " + oneLine(string(card.Shift)) + "…")}
	case card.DeleteAsked:
		return []string{m.warn.Bold().Styled("! asks to delete")}
	case card.Stage == hooks.IsBlocked:
		return because(m.bad.Bold().Styled("✗ blocked"), m.bad, card.BlockedReason)
	case card.Stage == hooks.AtGate:
		return []string{m.warn.Bold().Styled("! needs approval")}
	case card.Stage == hooks.Heading:
		return because(m.dim.Styled("→ waits to move"), m.dim, "to "+card.HeadingFor)
	case card.Stage == hooks.Canceled:
		return []string{m.dim.Styled("■ " + string(card.Stage))}
	case card.Teammate != nil && !isLive(card) && (card.Teammate.State.Live() || card.Stage == hooks.InRun):
		return because(m.accent.Styled("◆ "+oneLine(cmp.Or(card.Teammate.By.Name(), "a teammate"))), m.dim, "has "+string(card.Teammate.Agent)+" on it")
	case card.Stage == hooks.InRun && !isLive(card):
		return []string{m.accent.Styled("◆ runs elsewhere")}
	case s == nil && card.Stage == hooks.ReadyToRun:
		return []string{m.dim.Styled("○ ready to run")}
	case s == nil, !s.State.Live() && card.Worktree == "":
		return nil
	case !s.RetryAt.IsZero():
		return []string{m.warn.Styled(fmt.Sprint("↻ retry in ", max(time.Until(s.RetryAt), 0).Round(time.Second)))}
	}
	line := m.state(s.State) + m.dim.Styled(" "+oneLine(string(s.Agent)))
	switch s.State {
	case schema.SessionWaiting:
		return because(line, m.warn, s.Reason)
	case schema.SessionFailed:
		return because(line, m.bad, s.Reason)
	}
	return because(line, m.dim, s.Reason)
}

// preview is what a live agent says, and otherwise the description.
func (m *model) preview(card *hooks.Card, room int) (lines []string) {
	s := card.Session
	switch {
	case !isLive(card), m.Config.CardPreview == schema.PreviewDescription:
	case m.Config.CardPreview == schema.PreviewRecent && len(s.Recent) > 0:
		for _, message := range s.Recent[max(len(s.Recent)-previewLines, 0):] {
			lines = append(lines, m.gist(message, room-1, 1)...)
		}
	default:
		lines = m.gist(s.LastMessage, room-1, previewLines)
	}
	if lines == nil {
		return styleAll(m.dim, m.gist(card.Description, room, 1))
	}
	for i, line := range lines {
		lines[i] = m.shade.Styled("▏" + m.fit(line, room-1))
	}
	return lines
}

func (m *model) badges(card *hooks.Card) (badges []string) {
	if isLive(card) && card.Session.ContextPercent != nil {
		badges = append(badges, m.contextBar(*card.Session.ContextPercent))
	}
	if status := card.PullRequestStatus; status != nil {
		badges = append(badges, m.pullRequestInk(status).Styled(oneLine("PR "+status.Badge())))
	}
	if card.Behind > 0 {
		badges = append(badges, m.warn.Styled(fmt.Sprintf("base %d behind", card.Behind)))
	}
	if card.FetchFailed {
		badges = append(badges, m.warn.Styled("base fetch failed"))
	}
	if card.Unfinished > 0 {
		badges = append(badges, m.dim.Styled("after "+gitboard.Count(card.Unfinished, "task")))
	}
	return badges
}

func (m *model) pullRequestInk(status *hooks.PullRequestStatus) ansi.Style {
	switch {
	case status.State != schema.PullRequestOpen:
		return m.dim
	case status.Readiness == schema.MergeReady:
		return m.good
	case status.Readiness == schema.MergeBlocked, status.Readiness == schema.MergeConflicting:
		return m.bad
	}
	return m.warn
}

func (m *model) contextBar(percent int) string {
	const cells, nearlyFull = 8, 80
	ink := m.accent
	filled := clamp((percent*cells+50)/100, cells)
	if percent >= nearlyFull {
		ink = m.warn
	}
	return ink.Styled(strings.Repeat("█", filled)) + m.line.Styled(strings.Repeat("░", cells-filled)) + m.dim.Styled(fmt.Sprintf(" %d%%", percent))
}

// flow puts as many items on a line as fit.
func (m *model) flow(items []string, room int) (lines []string) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && m.widthOf(lines[last])+2+m.widthOf(item) <= room {
			lines[last] += "  " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}
