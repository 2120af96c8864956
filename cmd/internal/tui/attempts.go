package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"kangentic/cmd/internal/outcome"
	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// startAttempts asks who is to try a card's task, and where.
func (a *actions) startAttempts(card *hooks.Card) tea.Cmd {
	var agents, column string
	columns := []huh.Option[string]{huh.NewOption("the first that runs agents", "")}
	for _, lane := range a.cursor.Lanes() {
		if lane.Role == "" && lane.AutoSpawn && !lane.Ghost {
			columns = append(columns, huh.NewOption(theme.OneLine(lane.Name), lane.Name))
		}
	}
	fields := []huh.Field{
		dialog.LineField("An agent for each attempt, such as claude, claude:opus, codex", &agents),
		dialog.ChoiceField("Column", &column, columns...),
	}
	return a.openJobForm("Attempts at "+card.ShortID, fields, func() jobs.Job {
		return jobs.StartAttempts(hooks.NewAttempts{Task: string(card.ID), Agents: strings.Split(agents, ","), Column: column})
	})
}

// compareAttempts opens the comparison of the attempts that a card has, or is one of.
func (a *actions) compareAttempts(card *hooks.Card) tea.Cmd {
	if card.Attempts == nil {
		a.notice.Say(card.ShortID + " has no attempts to compare; T starts some.")
		return nil
	}
	return a.queue.Start(jobs.CompareAttempts(card.ID, func(comparison hooks.Comparison, err error) {
		if err != nil || a.dialogs.IsOpen() {
			return
		}
		at := slices.IndexFunc(comparison.Attempts, func(attempt hooks.ComparedAttempt) bool { return attempt.Task == card.ID })
		a.dialogs.Open(&comparisonDialog{actions: a, comparison: comparison, chosen: max(at, 0)})
	}))
}

// comparisonDialog sets attempts side by side, and lets the person pick one.
type comparisonDialog struct {
	actions    *actions
	comparison hooks.Comparison
	chosen     int
	verifying  bool
}

// Update implements dialog.Dialog.
func (d *comparisonDialog) Update(msg tea.Msg) (cmd tea.Cmd, closed bool) {
	attempt := &d.comparison.Attempts[d.chosen]
	switch keys.Name(msg) {
	case "up", "k":
		d.chosen = max(d.chosen-1, 0)
	case "down", "j":
		d.chosen = min(d.chosen+1, len(d.comparison.Attempts)-1)
	case "r":
		return d.actions.queue.Start(jobs.CompareAttempts(d.comparison.Task, d.refresh)), false
	case "V":
		return d.verify(), false
	case "enter":
		d.actions.selectCard(attempt.Task)
		return nil, true
	case "p":
		text := attempt.Title + "\n\nThe other attempts are retired: their agents stop and their worktrees go. " +
			"All their work is kept, and picking one of them brings it back."
		d.actions.confirm("Pick "+attempt.ShortID+"?", text, "pick", jobs.PickAttempt(attempt.Task))
		return nil, true
	case "esc", "q", "C", "ctrl+c":
		return nil, true
	}
	return nil, false
}

func (d *comparisonDialog) verify() tea.Cmd {
	if d.verifying {
		return nil
	}
	d.verifying = true
	return d.actions.queue.Start(jobs.VerifyAttempts(d.comparison.Task, func(comparison hooks.Comparison, err error) {
		d.verifying = false
		d.refresh(comparison, err)
	}))
}

func (d *comparisonDialog) refresh(comparison hooks.Comparison, err error) {
	if err == nil {
		d.comparison = comparison
		d.chosen = min(d.chosen, len(comparison.Attempts)-1)
	}
}

// View implements dialog.Dialog.
func (d *comparisonDialog) View(t *theme.Theme, width, height int) []string {
	const otherLines = 3 // the headings, and the note with its gap
	inner := width - theme.FrameWidth
	table := d.table(t, inner-len("> "))
	lines := []string{t.Dim.Styled("  " + table[0])}
	room := max(height-theme.FrameHeight-otherLines, 1)
	first := max(d.chosen+1-room, 0)
	for i := first; i < min(first+room, len(d.comparison.Attempts)); i++ {
		if i == d.chosen {
			lines = append(lines, t.Accent.Bold().Styled("> "+table[i+1]))
		} else {
			lines = append(lines, "  "+table[i+1])
		}
	}
	lines = append(lines, "", t.Dim.Styled(t.Cut(theme.OneLine(d.note()), inner)))
	return t.Box("Attempts at "+d.comparison.ShortID+" "+schema.OneLine(d.comparison.Title), lines, width)
}

// note says more of the chosen attempt than its row has room for.
func (d *comparisonDialog) note() string {
	attempt := &d.comparison.Attempts[d.chosen]
	switch {
	case d.verifying:
		return "Running the checks that have no result…"
	case attempt.Checks.Is(hooks.ChecksFailed):
		return attempt.Checks.Detail
	}
	return "In " + attempt.Column + ". Tokens: " + outcome.OfAttempt(attempt).Tokens + "."
}

// table returns the headings and a line for each attempt. Only the agent's column gives way if they are too wide.
func (d *comparisonDialog) table(t *theme.Theme, width int) []string {
	const agentColumn, leastAgentWidth, gap = 1, 6, "  "
	rows := [][]string{comparisonCells(outcome.AttemptHeadings())}
	for i := range d.comparison.Attempts {
		rows = append(rows, comparisonCells(outcome.OfAttempt(&d.comparison.Attempts[i])))
	}
	widths := make([]int, len(rows[0]))
	spare := width + len(gap)
	for column := range widths {
		for _, row := range rows {
			widths[column] = max(widths[column], t.Width(row[column]))
		}
		spare -= widths[column] + len(gap)
	}
	if spare < 0 {
		widths[agentColumn] = max(widths[agentColumn]+spare, leastAgentWidth)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		for column := range row {
			row[column] = t.Fit(row[column], widths[column])
		}
		lines[i] = t.Cut(strings.Join(row, gap), width)
	}
	return lines
}

func comparisonCells(row outcome.AttemptRow) []string {
	return []string{row.ID, theme.OneLine(row.Agent), row.State, row.Checks, row.Size, row.Cost, row.Time}
}

// Bar implements dialog.Dialog.
func (d *comparisonDialog) Bar(t *theme.Theme, _ int) string {
	return keys.Hints(t,
		keys.Hint{Key: "p", Word: "pick"},
		keys.Hint{Key: "enter", Word: "go to its card"},
		keys.Hint{Key: "V", Word: "run checks"},
		keys.Hint{Key: "r", Word: "refresh"},
		keys.Hint{Key: "esc", Word: "close"},
	)
}
