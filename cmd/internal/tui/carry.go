package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// placement shows a card somewhere before the board has it there.
type placement struct {
	task   schema.TaskID
	column schema.ColumnID
	row    int
	// settledAt is the first look that knows how the move ended; 0 while it is under way.
	settledAt int
}

// apply reports false if the card or the column has gone.
func (p *placement) apply(lanes []hooks.Stack) bool {
	from, row, found := locate(lanes, p.task)
	to := slices.IndexFunc(lanes, func(s hooks.Stack) bool { return s.ID == p.column })
	if !found || to < 0 {
		return false
	}
	lanes[from].IDs = slices.Delete(slices.Clone(lanes[from].IDs), row, row+1)
	lanes[to].IDs = slices.Insert(slices.Clone(lanes[to].IDs), clamp(p.row, len(lanes[to].IDs)), p.task)
	lanes[from].Total--
	lanes[to].Total++
	return true
}

// carried is a card that the keys or the mouse hold. The columns that it passes over start nothing.
type carried struct {
	placement
	origin  placement
	byMouse bool
	// opens says that letting go is a click on the selected card, which shows its details.
	opens bool
}

func (m *model) here() placement {
	return placement{task: m.selected, column: m.lanes[m.lane].ID, row: m.row()}
}

func (m *model) pickUp(*hooks.Card) tea.Cmd {
	m.closeDetail()
	m.carried = &carried{placement: m.here(), origin: m.here()}
	return nil
}

func (m *model) carryTo(lane, row int) {
	m.carried.column = m.lanes[lane].ID
	m.carried.row = row
	m.arrange()
}

func (m *model) putBack() tea.Cmd {
	m.carried = nil
	m.arrange()
	return nil
}

func (m *model) drop() tea.Cmd {
	to := m.here()
	lane := m.lanes[m.lane]
	from := m.carried.origin
	m.carried = nil
	if to == from {
		return m.putBack()
	}
	move := hooks.Move{Task: string(to.task), Column: lane.Name, Backlog: lane.Role == schema.RoleBacklog, Side: gitboard.Bottom}
	if to.row+1 < len(lane.IDs) {
		move.Side = gitboard.Before
		move.Other = string(lane.IDs[to.row+1])
	}
	m.dropped = append(m.dropped, &to)
	return m.start(job{
		task: to.task,
		do: func(ctx context.Context, p *hooks.Project) (string, error) {
			moved, err := p.Move(ctx, move)
			return describeMove(moved), err
		},
		then: func(m *model, _ error) tea.Cmd {
			to.settledAt = m.feed.ask(m.viewpoint())
			return nil
		},
	})
}

// shove moves the selected card at once: to the bottom of a neighbouring column, or by a row.
func (m *model) shove(lanes, rows int) tea.Cmd {
	lane := m.lane + lanes
	if m.card() == nil || lane < 0 || lane >= len(m.lanes) {
		return nil
	}
	if lanes != 0 {
		rows = len(m.lanes[lane].IDs)
	}
	m.carried = &carried{placement: m.here(), origin: m.here()}
	m.carryTo(lane, m.row()+rows)
	if m.carried == nil {
		return nil
	}
	return m.drop()
}

func describeMove(moved hooks.Moved) string {
	task := moved.Task
	text := ""
	switch {
	case moved.From == "":
		text = fmt.Sprintf("Added %s to %s.", task.ShortID, task.Column)
	case moved.From != task.Column:
		text = fmt.Sprintf("Moved %s to %s.", task.ShortID, task.Column)
	}
	launch := moved.Started
	switch {
	case launch == nil:
	case task.Session != nil && task.Session.State == schema.SessionQueued:
		text += fmt.Sprintf(" Queued %s: %s.", launch.Agent, task.Session.Reason)
	case launch.Resume != "":
		text += fmt.Sprintf(" Resumed %s.", launch.Agent)
	default:
		text += fmt.Sprintf(" Started %s.", launch.Agent)
	}
	return strings.TrimSpace(text)
}
