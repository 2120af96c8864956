package diffview

import (
	"cmp"
	"slices"

	"kangentic/cmd/internal/difftext"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// document is the rows of a diff at one width.
type document struct {
	theme    *theme.Theme
	width    int
	sections []*section
	// hasOldSide is false since a review, when the old lines are not those of the base.
	hasOldSide bool

	// folds has the person's choices by path, and unfolded the resolved threads that they have opened.
	folds    map[string]fold
	unfolded map[schema.EventID]bool
}

// fold is a choice to fold a file or not.
type fold struct {
	folded bool
	// digest is that of the change for which it was made. A file that was folded opens again when it changes.
	digest hooks.FileDigest
}

// section is a file of the diff, a file that only has threads, or the list of what the diff leaves out.
type section struct {
	name string
	// file is nil unless the diff has the file.
	file    *hooks.DiffFile
	threads []*hooks.Thread
	remarks []string
	folded  bool

	// rows is nil until it is needed. Its first is the heading. digits is the width of a line's number.
	rows   []row
	digits int
}

// place is a row of a section.
type place struct{ section, row int }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.section, other.section), cmp.Compare(p.row, other.row))
}

func newDocument(t *theme.Theme) *document {
	const untilDrawn = 80
	return &document{theme: t, width: untilDrawn, folds: map[string]fold{}, unfolded: map[schema.EventID]bool{}}
}

func (d *document) isEmpty() bool { return len(d.sections) == 0 }

func (d *document) fill(diff *hooks.TaskDiff, threads []hooks.Thread) {
	d.hasOldSide = !diff.SinceReview
	d.sections = nil
	if len(diff.Gaps) > 0 {
		gaps := &section{name: "Not shown"}
		for _, gap := range diff.Gaps {
			gaps.remarks = append(gaps.remarks, difftext.Gap(gap))
		}
		d.sections = append(d.sections, gaps)
	}
	byPath := map[string]*section{}
	for i := range diff.Files {
		file := &diff.Files[i]
		added := &section{name: file.Path, file: file}
		d.sections = append(d.sections, added)
		byPath[file.Path] = added
		if file.OldPath != "" && byPath[file.OldPath] == nil {
			byPath[file.OldPath] = added
		}
	}
	for i := range threads {
		thread := &threads[i]
		if byPath[thread.Path] == nil {
			byPath[thread.Path] = &section{name: thread.Path, remarks: []string{"This diff does not change the file."}}
			d.sections = append(d.sections, byPath[thread.Path])
		}
		byPath[thread.Path].threads = append(byPath[thread.Path].threads, thread)
	}
	for _, each := range d.sections {
		each.folded = d.startsFolded(each)
	}
}

func (d *document) startsFolded(s *section) bool {
	choice, chosen := d.folds[s.name]
	if chosen && (!choice.folded || choice.digest == s.digest()) {
		return choice.folded
	}
	return s.file != nil && (s.file.Viewed || s.file.Generated) && s.openThreads() == 0
}

func (d *document) setFolded(s *section, folded bool) {
	s.folded = folded
	d.folds[s.name] = fold{folded: folded, digest: s.digest()}
}

func (s *section) digest() hooks.FileDigest {
	if s.file == nil {
		return ""
	}
	return s.file.Digest
}

func (s *section) openThreads() int {
	open := 0
	for _, thread := range s.threads {
		if !thread.Resolved {
			open++
		}
	}
	return open
}

func (d *document) setWidth(width int) {
	d.width = width
	for _, each := range d.sections {
		each.rows = nil
	}
}

// rowsOf returns a section's rows, even if it is folded.
func (d *document) rowsOf(index int) []row {
	s := d.sections[index]
	if s.rows == nil {
		d.layOut(s)
	}
	return s.rows
}

// shown counts the rows of a section that take room.
func (d *document) shown(index int) int {
	if d.sections[index].folded {
		return 1
	}
	return len(d.rowsOf(index))
}

func (d *document) row(at place) *row {
	if at.row == 0 {
		return &row{kind: headingRow}
	}
	return &d.rowsOf(at.section)[at.row]
}

func (d *document) end() place {
	last := len(d.sections) - 1
	return place{section: last, row: d.shown(last) - 1}
}

// step goes some rows down, or up, and stops at either end.
func (d *document) step(from place, rows int) place {
	if d.isEmpty() {
		return place{}
	}
	at := place{section: from.section, row: from.row + rows}
	for at.row < 0 && at.section > 0 {
		at.section--
		at.row += d.shown(at.section)
	}
	for at.row >= d.shown(at.section) && at.section < len(d.sections)-1 {
		at.row -= d.shown(at.section)
		at.section++
	}
	at.row = min(max(at.row, 0), d.shown(at.section)-1)
	return at
}

// distance counts the rows from one place down to another, up to a limit. It is 0 if the second comes first.
func (d *document) distance(from, to place, limit int) int {
	rows := -from.row
	for index := from.section; index < to.section && rows < limit; index++ {
		rows += d.shown(index)
	}
	if from.compare(to) > 0 {
		return 0
	}
	return min(rows+to.row, limit)
}

// seek returns the next row, in a direction of 1 or -1, that is wanted. It passes over the sections that enter
// refuses, and goes round from one end to the other.
func (d *document) seek(from place, direction int, enter func(*section) bool, wanted func(*section, *row) bool) (place, bool) {
	count := len(d.sections)
	for turn := 0; turn <= count; turn++ {
		index := ((from.section+turn*direction)%count + count) % count
		if !enter(d.sections[index]) {
			continue
		}
		rows := d.rowsOf(index)
		at := 0
		switch {
		case turn == 0:
			at = from.row + direction
		case direction < 0:
			at = len(rows) - 1
		}
		for ; at >= 0 && at < len(rows); at += direction {
			if wanted(d.sections[index], &rows[at]) {
				return place{section: index, row: at}, true
			}
		}
	}
	return from, false
}

func (d *document) indexOf(name string) int {
	return slices.IndexFunc(d.sections, func(s *section) bool { return s.name == name })
}
