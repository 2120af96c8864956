package diffview

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

type rowKind int

const (
	headingRow rowKind = iota
	hunkRow
	codeRow
	threadRow
	remarkRow
)

// row is one line of the screen.
type row struct {
	kind rowKind
	// text is safe to draw. For code it is the whole line, of which the row shows the bytes from from up to to.
	// A thread's is styled already.
	text     string
	from, to int

	line *hooks.DiffLine
	// edit is the part of text that differs from the line on the other side.
	edit   stretch
	thread *hooks.Thread
	// isStop marks the start of a hunk, of a run of changes in a whole file, and of a thread.
	isStop bool
}

// stretch is some bytes of a text.
type stretch struct{ from, to int }

func (s stretch) holds(at int) bool { return at >= s.from && at < s.to }

// gutter is the room before a line's text: the cursor, two numbers with a space after each, and the sign.
func (s *section) gutter() int { return 1 + 2*(s.digits+1) + 1 }

func (d *document) layOut(s *section) {
	s.rows = []row{{kind: headingRow}}
	s.digits = digitsOf(s.file)
	if s.file != nil && len(s.file.Hunks) == 0 {
		d.addRemark(s, whyNoLines(s.file))
	}
	for _, remark := range s.remarks {
		d.addRemark(s, remark)
	}
	hanging := d.hang(s)
	d.addThreads(s, hanging[nil])
	if s.file != nil {
		for i := range s.file.Hunks {
			d.addHunk(s, &s.file.Hunks[i], hanging)
		}
	}
	s.rows = append(s.rows, row{kind: remarkRow})
}

func digitsOf(file *hooks.DiffFile) int {
	const fewest = 2
	if file == nil || len(file.Hunks) == 0 {
		return fewest
	}
	last := file.Hunks[len(file.Hunks)-1]
	return max(len(strconv.Itoa(max(last.OldStart+last.OldLines, last.NewStart+last.NewLines))), fewest)
}

func whyNoLines(file *hooks.DiffFile) string {
	switch {
	case file.Binary:
		return "This is a binary file, so it has no lines to show."
	case file.OldBlob == file.Blob:
		return "Its content is the same."
	}
	return "The file is empty."
}

func (d *document) addRemark(s *section, text string) {
	for _, line := range d.theme.Wrap(text, d.width-s.gutter()) {
		s.rows = append(s.rows, row{kind: remarkRow, text: line})
	}
}

func (d *document) addHunk(s *section, hunk *hooks.DiffHunk, hanging map[*hooks.DiffLine][]hung) {
	heading := strings.TrimSpace(hunk.Range() + " " + theme.OneLine(hunk.Heading))
	s.rows = append(s.rows, row{kind: hunkRow, text: heading, isStop: true})
	texts := make([]string, len(hunk.Lines))
	for i, line := range hunk.Lines {
		texts[i] = shownText(line)
	}
	edits := editsIn(hunk.Lines, texts)
	// Git ends a hunk after this many unchanged lines, so only a whole file has more.
	const farApart = 7
	unchanged := 0
	for i := range hunk.Lines {
		line := &hunk.Lines[i]
		isChange := line.Kind != hooks.LineContext
		d.addCode(s, row{kind: codeRow, text: texts[i], line: line, edit: edits[i], isStop: isChange && unchanged >= farApart})
		unchanged++
		if isChange {
			unchanged = 0
		}
		if line.NoNewline {
			d.addRemark(s, "No newline at the end of the file.")
		}
		d.addThreads(s, hanging[line])
	}
}

// shownText shows a carriage return only on a changed line, where it may be the whole change.
func shownText(line hooks.DiffLine) string {
	text := line.Text
	if line.Kind == hooks.LineContext {
		text = strings.TrimSuffix(text, "\r")
	}
	if schema.IsPrintableASCII(text) {
		return text
	}
	return theme.Printable(text)
}

// addCode wraps a long line, so that all of it can be read.
func (d *document) addCode(s *section, first row) {
	const narrowest = 8
	width := max(d.width-s.gutter(), narrowest)
	if d.theme.Width(first.text) <= width {
		first.to = len(first.text)
		s.rows = append(s.rows, first)
		return
	}
	wrapped := d.theme.Measure.Hardwrap(first.text, width, true)
	part := first
	part.text = strings.ReplaceAll(wrapped, "\n", "")
	for piece := range strings.SplitSeq(wrapped, "\n") {
		part.from = part.to
		part.to += len(piece)
		s.rows = append(s.rows, part)
		part.isStop = false
	}
}

// editsIn pairs removed lines with as many added ones that follow, and finds what differs within each pair.
func editsIn(lines []hooks.DiffLine, texts []string) []stretch {
	edits := make([]stretch, len(lines))
	endOfRun := func(at int, isIn func(hooks.DiffLine) bool) int {
		for at < len(lines) && isIn(lines[at]) {
			at++
		}
		return at
	}
	for start := 0; start < len(lines); {
		added := endOfRun(start, func(line hooks.DiffLine) bool { return line.Kind == hooks.LineRemoved })
		end := endOfRun(added, func(line hooks.DiffLine) bool { return line.Kind == hooks.LineAdded })
		if count := added - start; count == end-added {
			for i := start; i < added; i++ {
				edits[i], edits[i+count] = editBetween(texts[i], texts[i+count])
			}
		}
		start = max(end, start+1)
	}
	return edits
}

// editBetween returns nothing for two lines that have little in common.
func editBetween(before, after string) (removed, added stretch) {
	shorter := min(len(before), len(after))
	start := 0
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start > 0 && start < shorter && !utf8.RuneStart(before[start]) {
		start--
	}
	end := 0
	for start+end < shorter && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(before[len(before)-end]) {
		end--
	}
	common := strings.TrimSpace(before[:start]) + before[len(before)-end:]
	if 3*len(common) < len(strings.TrimSpace(before)) {
		return stretch{}, stretch{}
	}
	return stretch{from: start, to: len(before) - end}, stretch{from: start, to: len(after) - end}
}
