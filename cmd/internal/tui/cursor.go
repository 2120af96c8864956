package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
	"kangentic/schema"
)

// cursor is where the person is on the board.
type cursor struct {
	// lanes are the columns as drawn: with cards where the person has put them, before the board says so.
	lanes []hooks.Stack
	// needy holds each lane's cards that need a person.
	needy [][]schema.TaskID
	lane  int
	// selected is followed wherever it goes. It is empty in an empty column.
	selected schema.TaskID
	// sought is a card to select as soon as the awaited look has it.
	sought schema.TaskID
	// rows holds each column's cursor, and tops its first card on screen.
	rows, tops map[schema.ColumnID]int
	leftmost   int
	carried    *carried
	dropped    []*placement
}

// arrange rebuilds the lanes, and finds the cursor in them.
func (m *model) arrange() {
	m.lanes = slices.Clone(m.Columns)
	for _, p := range m.dropped {
		p.apply(m.lanes)
	}
	if m.carried != nil && !m.carried.apply(m.lanes) {
		m.carried = nil
		m.notice = notice{text: "The card that you held, or its place, has left the board.", failed: true}
	}
	m.needy = make([][]schema.TaskID, len(m.lanes))
	for i := range m.lanes {
		for _, id := range m.lanes[i].IDs {
			if card := m.Cards[id]; card != nil && card.NeedsPerson() {
				m.needy[i] = append(m.needy[i], id)
			}
		}
	}
	if _, _, found := locate(m.lanes, m.sought); found {
		m.selected = m.sought
		m.sought = ""
	} else if m.answered >= m.awaited {
		m.sought = ""
	}
	lane, row, found := locate(m.lanes, m.selected)
	if !found {
		lane = min(m.lane, len(m.lanes)-1)
		row = m.lanes[lane].Row(m.rows)
	}
	m.goTo(lane, row)
}

func locate(lanes []hooks.Stack, id schema.TaskID) (lane, row int, found bool) {
	for lane := range lanes {
		if row := slices.Index(lanes[lane].IDs, id); row >= 0 {
			return lane, row, true
		}
	}
	return 0, 0, false
}

func clamp(n, last int) int { return max(min(n, last), 0) }

func (c *cursor) goTo(lane, row int) {
	c.lane = clamp(lane, len(c.lanes)-1)
	c.selected = ""
	if stack := &c.lanes[c.lane]; len(stack.IDs) > 0 {
		c.rows[stack.ID] = clamp(row, len(stack.IDs)-1)
		c.selected = stack.IDs[c.rows[stack.ID]]
	}
}

func (c *cursor) row() int { return c.lanes[c.lane].Row(c.rows) }

func (m *model) startOnACard() {
	m.step(max(slices.IndexFunc(m.lanes, func(s hooks.Stack) bool { return len(s.IDs) > 0 && s.Role != schema.RoleDone }), 0), 0)
}

// step moves the cursor, with the card if one is carried.
func (m *model) step(lanes, rows int) tea.Cmd {
	lane := clamp(m.lane+lanes, len(m.lanes)-1)
	switch {
	case m.onList():
		m.listRow = clamp(m.listRow+rows, len(m.entries())-1)
	case m.carried != nil:
		m.carryTo(lane, m.row()+rows)
	default:
		m.goTo(lane, m.lanes[lane].Row(m.rows)+rows)
	}
	return nil
}

// card is nil in an empty column, and for the moment that it takes to read one after a long jump.
func (m *model) card() *hooks.Card {
	if m.onList() {
		return nil
	}
	return m.Cards[m.selected]
}

// seek selects a card that may not be on screen yet.
func (m *model) seek(id schema.TaskID) {
	from := m.viewpoint()
	from.Focus = id
	m.sought = id
	m.awaited = m.feed.ask(from)
	m.arrange()
}

func (m *model) nextNeedy() tea.Cmd {
	if m.page == sessionsPage {
		for ahead := range m.Sessions {
			if row := (m.listRow + ahead + 1) % len(m.Sessions); needsPerson(m.Sessions[row]) {
				m.listRow = row
				return nil
			}
		}
	} else if ids := slices.Concat(m.needy...); len(ids) > 0 && !m.onList() {
		m.seek(ids[(slices.Index(ids, m.selected)+1)%len(ids)])
		return nil
	}
	m.say("Nothing here waits for you.")
	return nil
}
