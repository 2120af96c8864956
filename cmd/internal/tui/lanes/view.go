package lanes

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/card"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

const headingRows = 2

// View draws the lanes, and scrolls them to keep the cursor on screen.
type View struct {
	canvas  *canvas.Canvas
	cursor  *Cursor
	painter *card.Painter
	// leftmost is the first lane on screen, and tops holds each column's first card on screen.
	leftmost int
	tops     map[schema.ColumnID]int
	// toggled is true while the person wants the opposite of their setting for compact cards.
	toggled bool
}

// NewView returns a view of the cursor's lanes.
func NewView(c *canvas.Canvas, cursor *Cursor, painter *card.Painter) *View {
	return &View{canvas: c, cursor: cursor, painter: painter, tops: map[schema.ColumnID]int{}}
}

// ToggleCompact switches between compact cards everywhere, and only where they are needed.
func (v *View) ToggleCompact() { v.toggled = !v.toggled }

// Draw draws as many lanes as fit, the cursor's among them. If some do not, a strip above names them all.
func (v *View) Draw(area canvas.Area) []string {
	slots := v.slots(area.Width)
	var lines []string
	if len(slots) < len(v.cursor.lanes) {
		lines = append(lines, v.strip(area, len(slots)))
		area.Y++
		area.Height--
	}
	blocks := make([]theme.Block, len(slots))
	for i, slot := range slots {
		area.Width = slot.width
		blocks[i].Width = slot.width
		if slot.collapsed {
			blocks[i].Lines = v.drawCollapsed(slot, area)
		} else {
			blocks[i].Lines = v.drawLane(slot.lane, area)
		}
		area.X += slot.width
	}
	return append(lines, v.canvas.Beside(area.Height, blocks...)...)
}

// drawCollapsed draws a lane with no cards. The whole of it takes a click or a dragged card.
func (v *View) drawCollapsed(slot slot, area canvas.Area) []string {
	c := v.canvas
	lane := &v.cursor.lanes[slot.lane]
	c.AddTarget(area, Spot{Lane: slot.lane})
	style := c.ColumnStyle(lane.Color)
	pointer := " "
	if slot.lane == v.cursor.lane {
		pointer = style.Styled("▸")
		style = style.Bold().Reverse(v.cursor.Dragging())
	}
	rule := v.rule(lane, 0, 0, slot.width)
	if !slot.isStripe() {
		name := c.Cut(v.collapsedName(slot.lane), slot.width-2)
		return []string{pointer + style.Styled(name), rule}
	}

	lines := []string{" " + pointer, rule}
	for _, letter := range theme.OneLine(lane.Name) {
		lines = append(lines, " "+style.Styled(string(letter)))
	}
	return lines[:min(len(lines), area.Height)]
}

// strip shortens the longest names until all fit. Its entries take a click or a dragged card.
func (v *View) strip(area canvas.Area, shown int) string {
	const shortestName = 3
	c := v.canvas
	for nameWidth := minLaneWidth / 2; nameWidth >= shortestName; nameWidth-- {
		entries := v.stripEntries(nameWidth, shown)
		if c.Width(strings.Join(entries, "")) > area.Width {
			continue
		}
		line := ""
		for i, entry := range entries {
			bottom := Spot{Lane: i, Row: len(v.cursor.lanes[i].IDs)}
			c.AddTarget(canvas.Row(area.X+c.Width(line), area.Y, c.Width(entry)), bottom)
			line += entry
		}
		return line
	}
	return c.Dim.Styled(fmt.Sprintf(" ‹ column %d of %d ›", v.cursor.lane+1, len(v.cursor.lanes)))
}

func (v *View) stripEntries(nameWidth, shown int) []string {
	c := v.canvas
	var entries []string
	for i := range v.cursor.lanes {
		lane := &v.cursor.lanes[i]
		style := c.Dim
		if i >= v.leftmost && i < v.leftmost+shown {
			style = c.ColumnStyle(lane.Color).Underline(true)
		}
		mark := " "
		if len(v.cursor.needPerson[i]) > 0 {
			mark = c.Warn.Bold().Styled("!")
		}
		text := c.Cut(theme.OneLine(lane.Name), nameWidth) + " " + strconv.Itoa(len(lane.IDs))
		entries = append(entries, " "+style.Styled(text)+mark)
	}
	return entries
}

func (v *View) drawLane(index int, area canvas.Area) []string {
	lane := &v.cursor.lanes[index]
	room := area.Height - headingRows
	addTarget := func(top, height int, spot Spot) {
		v.canvas.AddTarget(canvas.Area{X: area.X, Y: area.Y + top, Width: area.Width, Height: height}, spot)
	}

	look := card.Look{Width: area.Width, Rows: v.compactRows(lane, room)}
	first := v.scroll(lane, look, room)
	addTarget(0, headingRows, Spot{Lane: index, Row: first})
	var cards []string
	next := first
	for ; next < len(lane.IDs); next++ {
		lines := v.drawCard(lane.IDs[next], look)
		// The first card is drawn even if it does not fit.
		if next > first && len(cards)+len(lines) > room {
			break
		}
		addTarget(headingRows+len(cards), min(len(lines), room), Spot{Lane: index, Row: next, HasCard: true})
		cards = append(cards, lines...)
	}
	cards = cards[:min(len(cards), room)]
	addTarget(headingRows+len(cards), room-len(cards), Spot{Lane: index, Row: next})

	if overview := v.cursor.overview; index == 0 && overview.Status.Tasks+overview.Backlog == 0 {
		cards = theme.StyleAll(v.canvas.Dim, []string{"", " No tasks yet.", " Press a to add one."})
	}
	heading := []string{v.heading(index, area.Width), v.rule(lane, first, len(lane.IDs)-next, area.Width)}
	return append(heading, cards...)
}

// compactRows returns how many lines each card of a lane may take, or 0 for cards in full.
// Where agents work, cards shrink so that all can be seen. The choice goes by the cards' usual heights,
// since by their real ones it would flip as the agents talk.
func (v *View) compactRows(lane *hooks.Stack, room int) int {
	const (
		fewestRows = 2
		mostRows   = 5
		liveRows   = 8
		otherRows  = 4
	)
	overview := v.cursor.overview
	if overview.Config.CompactCards != v.toggled {
		return fewestRows
	}
	if lane.Role != "" || len(lane.IDs) <= 1 {
		return 0
	}
	needed := len(lane.IDs) * otherRows
	for _, id := range lane.IDs {
		if each := overview.Cards[id]; each != nil && card.IsLive(each) {
			needed += liveRows - otherRows
		}
	}
	if needed <= room {
		return 0
	}
	return max(min(room/len(lane.IDs), mostRows), fewestRows)
}

func (v *View) drawCard(id schema.TaskID, look card.Look) []string {
	look.Marked = v.cursor.IsMarked(id)
	switch {
	case id != v.cursor.selected:
		look.Focus = card.Unselected
	case v.cursor.Carrying():
		look.Focus = card.Carried
	default:
		look.Focus = card.Selected
	}
	return v.painter.Lines(id, look)
}

func (v *View) heading(index, width int) string {
	c := v.canvas
	lane := &v.cursor.lanes[index]
	name := theme.OneLine(lane.Name)
	if index == v.cursor.lane {
		name = "▸ " + name
	}
	count, style := v.count(lane)
	return c.Spread(" "+c.ColumnStyle(lane.Color).Bold().Styled(name), " "+style.Styled(count)+" ", width)
}

// count says how many cards a lane has, and how many it may have.
func (v *View) count(lane *hooks.Stack) (string, ansi.Style) {
	c := v.canvas
	count := strconv.Itoa(lane.Total)
	style := c.Dim
	if lane.WIPLimit > 0 {
		count += "/" + strconv.Itoa(lane.WIPLimit)
		if lane.Total >= lane.WIPLimit {
			count += " full"
			style = c.Warn
		}
	}
	if len(lane.IDs) != lane.Total {
		count = fmt.Sprintf("%d of %s", len(lane.IDs), count)
	}
	if lane.Ghost {
		count = "ghost " + count
		style = c.Warn
	}
	return count, style
}

// rule is the line under a heading. It counts the cards that are off screen, above and below.
func (v *View) rule(lane *hooks.Stack, above, below, width int) string {
	c := v.canvas
	hidden := ""
	if above > 0 {
		hidden += fmt.Sprintf(" ↑%d", above)
	}
	if below > 0 {
		hidden += fmt.Sprintf(" ↓%d", below)
	}
	length := max(width-2-c.Width(hidden), 0)
	return " " + c.ColumnStyle(lane.Color).Styled(strings.Repeat("━", length)) + c.Dim.Styled(hidden)
}

// scroll returns a lane's first row on screen.
// It scrolls as little as shows the lane's cursor, and leaves no gap below the last card.
func (v *View) scroll(lane *hooks.Stack, look card.Look, room int) int {
	if len(lane.IDs) == 0 {
		return 0
	}
	cursor := lane.Row(v.cursor.rows)
	first := max(v.tops[lane.ID], v.firstThatFits(lane.IDs[:cursor+1], look, room))
	first = min(first, cursor)
	// Every card takes a line or more, so the last cannot show if it is further down than that.
	if last := len(lane.IDs) - 1; last-first < room {
		first = min(first, v.firstThatFits(lane.IDs, look, room))
	}
	v.tops[lane.ID] = first
	return first
}

// firstThatFits returns the highest row from which the rest of the cards fit in room, or else the last row.
func (v *View) firstThatFits(ids []schema.TaskID, look card.Look, room int) int {
	row := len(ids) - 1
	used := len(v.drawCard(ids[row], look))
	for ; row > 0; row-- {
		used += len(v.drawCard(ids[row-1], look))
		if used > room {
			break
		}
	}
	return row
}
