package tui

import (
	"fmt"
	"strconv"
	"strings"

	"kangentic/hooks"
)

const (
	narrowestLane = 22
	widestLane    = 60
	headingRows   = 2
)

// drawLanes draws as many columns as fit, the cursor's among them. If some do not, a strip above names them all.
func (m *model) drawLanes(top, width, height int) (lines []string) {
	count := min(max(width/narrowestLane, 1), len(m.lanes))
	m.leftmost = clamp(min(max(m.leftmost, m.lane-count+1), m.lane), len(m.lanes)-count)
	if count < len(m.lanes) {
		lines = append(lines, m.strip(top, width, count))
		top = top + 1
		height = height - 1
	}
	blocks := make([][]string, count)
	widths := make([]int, count)
	x := 0
	for i := range count {
		widths[i] = min((width-x)/(count-i), widestLane)
		blocks[i] = m.drawLane(m.leftmost+i, x, top, widths[i], height)
		x += widths[i]
	}
	return append(lines, m.beside(blocks, widths, height)...)
}

// strip shortens the longest names until all fit. Its entries take a click or a dragged card.
func (m *model) strip(y, width, count int) (line string) {
	entries := func(room int) (entries []string) {
		for i := range m.lanes {
			lane := &m.lanes[i]
			entry := m.cut(oneLine(lane.Name), room) + " " + strconv.Itoa(len(lane.IDs))
			if i >= m.leftmost && i < m.leftmost+count {
				entry = m.inkOf(lane.Color).Underline(true).Styled(entry)
			} else {
				entry = m.dim.Styled(entry)
			}
			mark := " "
			if len(m.needy[i]) > 0 {
				mark = m.warn.Bold().Styled("!")
			}
			entries = append(entries, " "+entry+mark)
		}
		return entries
	}
	room := narrowestLane / 2
	for m.widthOf(strings.Join(entries(room), "")) > width {
		room--
		if room < 3 {
			return m.dim.Styled(fmt.Sprintf(" ‹ column %d of %d ›", m.lane+1, len(m.lanes)))
		}
	}
	for i, entry := range entries(room) {
		m.addTarget(m.widthOf(line), y, m.widthOf(entry), 1, target{lane: i, row: len(m.lanes[i].IDs)})
		line += entry
	}
	return line
}

func (m *model) heading(index, width int) string {
	lane := &m.lanes[index]
	name := oneLine(lane.Name)
	count := strconv.Itoa(lane.Total)
	ink := m.dim
	if lane.WIPLimit > 0 {
		count += "/" + strconv.Itoa(lane.WIPLimit)
		if lane.Total >= lane.WIPLimit {
			count = count + " full"
			ink = m.warn
		}
	}
	if len(lane.IDs) != lane.Total {
		count = fmt.Sprintf("%d of %s", len(lane.IDs), count)
	}
	if lane.Ghost {
		count = "ghost " + count
		ink = m.warn
	}
	if index == m.lane {
		name = "▸ " + name
	}
	return m.spread(" "+m.inkOf(lane.Color).Bold().Styled(name), " "+ink.Styled(count)+" ", width)
}

func (m *model) drawLane(index, x, y, width, height int) []string {
	lane := &m.lanes[index]
	room := height - headingRows
	cardAt := func(row int) []string { return m.cardLines(lane.IDs[row], width) }
	first := m.firstOnScreen(lane, room, func(row int) int { return len(cardAt(row)) })
	m.addTarget(x, y, width, headingRows, target{lane: index, row: first})
	var cards []string
	next := first
	for ; next < len(lane.IDs) && (len(cards)+len(cardAt(next)) <= room || next == first); next++ {
		m.addTarget(x, y+headingRows+len(cards), width, min(len(cardAt(next)), room), target{lane: index, row: next, isCard: true})
		cards = append(cards, cardAt(next)...)
	}
	cards = cards[:min(len(cards), room)]
	m.addTarget(x, y+headingRows+len(cards), width, room-len(cards), target{lane: index, row: next})
	if index == 0 && m.Status.Tasks+m.Backlog == 0 {
		cards = styleAll(m.dim, []string{"", " No tasks yet.", " Press a to add one."})
	}
	hidden := ""
	if first > 0 {
		hidden += fmt.Sprintf(" ↑%d", first)
	}
	if next < len(lane.IDs) {
		hidden += fmt.Sprintf(" ↓%d", len(lane.IDs)-next)
	}
	rule := " " + m.inkOf(lane.Color).Styled(strings.Repeat("━", max(width-2-m.widthOf(hidden), 0))) + m.dim.Styled(hidden)
	return append([]string{m.heading(index, width), rule}, cards...)
}

// firstOnScreen scrolls as little as shows the column's cursor, and leaves no gap below its last card.
func (m *model) firstOnScreen(lane *hooks.Stack, room int, heightOf func(row int) int) int {
	if len(lane.IDs) == 0 {
		return 0
	}
	highestAbove := func(row int) int {
		for used := heightOf(row); row > 0 && used+heightOf(row-1) <= room; row-- {
			used += heightOf(row - 1)
		}
		return row
	}
	cursor := lane.Row(m.rows)
	first := min(max(m.tops[lane.ID], highestAbove(cursor)), cursor)
	if last := len(lane.IDs) - 1; last-first < room {
		first = min(first, highestAbove(last))
	}
	m.tops[lane.ID] = first
	return first
}
