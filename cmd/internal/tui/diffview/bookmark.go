package diffview

import (
	"cmp"
	"math"

	"kangentic/hooks"
	"kangentic/schema"
)

// bookmark describes a place by its content, so that it can be found again after an edit or at another width.
type bookmark struct {
	place
	name string
	// thread is set on a thread's rows. line is that of the row, or else the nearest one above, or nil.
	thread schema.EventID
	line   *hooks.DiffLine
	// around is the text of the neighbouring lines, which tells apart lines that read the same.
	around [2]string
	// from is where in a wrapped line the row starts, and below counts the rows since the line's or the thread's.
	from, below int
}

func (d *document) bookmark(at place) bookmark {
	mark := bookmark{place: at, name: d.sections[at.section].name}
	if at.row == 0 {
		return mark
	}
	rows := d.rowsOf(at.section)
	if thread := rows[at.row].thread; thread != nil {
		mark.thread = thread.ID
		for rows[at.row-mark.below-1].thread == thread {
			mark.below++
		}
	}
	for i := at.row; i > 0; i-- {
		if rows[i].kind != codeRow {
			continue
		}
		mark.line = rows[i].line
		mark.around = neighbours(rows, i)
		mark.from = rows[i].from
		if mark.thread == "" {
			mark.below = at.row - i
		}
		break
	}
	return mark
}

// neighbours returns the text of the lines before and after a row's.
func neighbours(rows []row, at int) (around [2]string) {
	for side, direction := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(rows); i += direction {
			if rows[i].kind == codeRow && rows[i].line != rows[at].line {
				around[side] = rows[i].line.Text
				break
			}
		}
	}
	return around
}

// find returns the place that is most like a bookmark.
func (d *document) find(mark bookmark) place {
	index := d.indexOf(mark.name)
	if index < 0 {
		return place{section: max(min(mark.section, len(d.sections)-1), 0)}
	}
	if mark.row == 0 || d.sections[index].folded {
		return place{section: index}
	}
	rows := d.rowsOf(index)
	for i := range rows {
		if thread := rows[i].thread; thread != nil && thread.ID == mark.thread {
			at := i
			for at < i+mark.below && at+1 < len(rows) && rows[at+1].thread == thread {
				at++
			}
			return place{section: index, row: at}
		}
	}
	at := mark.row
	if mark.line != nil {
		at = mark.likeliestRow(rows) + mark.below
	}
	return place{section: index, row: min(at, len(rows)-1)}
}

// likeliestRow prefers a line with the same text and neighbours, and among equals the nearest.
func (mark *bookmark) likeliestRow(rows []row) int {
	best := 0
	bestLikeness := -1
	bestDistance := math.MaxInt
	for i := range rows {
		line := rows[i].line
		if rows[i].kind != codeRow || rows[i].from > 0 {
			continue
		}
		likeness := mark.likeness(rows, i)
		distance := cmp.Or(line.New, line.Old) - cmp.Or(mark.line.New, mark.line.Old)
		distance = max(distance, -distance)
		if likeness > bestLikeness || likeness == bestLikeness && distance < bestDistance {
			best = i
			bestLikeness = likeness
			bestDistance = distance
		}
	}
	for best+1 < len(rows) && rows[best+1].kind == codeRow && rows[best+1].from > 0 && rows[best+1].from <= mark.from {
		best++
	}
	return best
}

// likeness is 0 for a line that is on the other side, so that a line which was replaced gives way to the new one.
func (mark *bookmark) likeness(rows []row, at int) int {
	line := rows[at].line
	if (line.Kind == hooks.LineRemoved) != (mark.line.Kind == hooks.LineRemoved) {
		return 0
	}
	if line.Text != mark.line.Text {
		return 1
	}
	likeness := 2
	for side, text := range neighbours(rows, at) {
		if text == mark.around[side] {
			likeness++
		}
	}
	return likeness
}
