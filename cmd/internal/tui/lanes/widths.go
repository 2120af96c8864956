package lanes

import "kangentic/cmd/internal/tui/theme"

const (
	minLaneWidth = 22
	// Empty lanes keep their headings only while that leaves the others this wide.
	easyLaneWidth = 28
	maxLaneWidth  = 60
	// stripeWidth is that of an empty lane whose name runs downwards.
	stripeWidth = 3
)

// slot is the room that a lane gets on the screen.
type slot struct {
	lane      int
	width     int
	collapsed bool
}

func (s slot) isStripe() bool { return s.collapsed && s.width == stripeWidth }

// slots shares out the width among as many lanes as fit, the cursor's among them.
func (v *View) slots(width int) []slot {
	shown := v.scrollSideways(v.leastWidths(width), width)
	widen(shown, width)
	return shown
}

// leastWidths keeps as much of the empty lanes' names as leaves the other lanes easy to read.
func (v *View) leastWidths(width int) []slot {
	const shortHeadingWidth = 8
	for _, limit := range []int{minLaneWidth, shortHeadingWidth} {
		if slots := v.withHeadings(limit); totalWidth(slots) <= width {
			return slots
		}
	}
	return v.narrowest()
}

func (v *View) withHeadings(limit int) []slot {
	const margins = 2
	slots := v.narrowest()
	for i := range slots {
		slots[i].width = easyLaneWidth
		if slots[i].collapsed {
			slots[i].width = min(v.canvas.Width(v.collapsedName(i))+margins, limit)
		}
	}
	return slots
}

// collapsedName has the count of cards only if a filter hides some.
func (v *View) collapsedName(index int) string {
	column := &v.cursor.overview.Columns[index] // which no carried card changes
	name := theme.OneLine(column.Name)
	if len(column.IDs) == column.Total {
		return name
	}
	count, _ := v.count(column)
	return name + " " + count
}

func (v *View) narrowest() []slot {
	// With no card to make room for, the columns are all there is to see.
	collapses := v.cursor.hasCards()
	slots := make([]slot, len(v.cursor.lanes))
	for i := range slots {
		slots[i] = slot{lane: i, width: minLaneWidth}
		if collapses && v.cursor.isVacant(i) {
			slots[i] = slot{lane: i, width: stripeWidth, collapsed: true}
		}
	}
	return slots
}

// scrollSideways scrolls as little as shows the cursor's lane, and leaves no gap after the last lane.
func (v *View) scrollSideways(all []slot, width int) []slot {
	first := min(v.leftmost, v.cursor.lane)
	for first < v.cursor.lane && totalWidth(all[first:v.cursor.lane+1]) > width {
		first++
	}
	for first > 0 && totalWidth(all[first-1:]) <= width {
		first--
	}
	v.leftmost = first

	end := first + 1
	for end < len(all) && totalWidth(all[first:end+1]) <= width {
		end++
	}
	return all[first:end]
}

// widen shares the spare width evenly among the lanes that have cards.
func widen(slots []slot, width int) {
	var open []*slot
	for i := range slots {
		if slots[i].collapsed {
			width -= slots[i].width
		} else {
			open = append(open, &slots[i])
		}
	}
	for i, each := range open {
		each.width = min(width/(len(open)-i), maxLaneWidth)
		width -= each.width
	}
}

func totalWidth(slots []slot) int {
	total := 0
	for _, each := range slots {
		total += each.width
	}
	return total
}
