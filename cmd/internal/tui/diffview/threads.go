package diffview

import (
	"fmt"
	"regexp"
	"strings"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// hung is a thread under a line of the diff.
type hung struct {
	thread *hooks.Thread
	// isUnderOwnLines is false if the diff lacks the thread's lines, and the thread must quote them.
	isUnderOwnLines bool
}

// hang puts each thread under its last line, or else under the nearest line before that. Those under nil come first.
func (d *document) hang(s *section) map[*hooks.DiffLine][]hung {
	hanging := map[*hooks.DiffLine][]hung{}
	for _, thread := range s.threads {
		var under *hooks.DiffLine
		if s.file != nil && !thread.Unplaced && (thread.Side == schema.NewSide || d.hasOldSide) {
			under = lastLineUpTo(s.file, thread.Side, thread.EndLine)
		}
		isExact := under != nil && numberOn(thread.Side, under) == thread.EndLine && !thread.Outdated
		hanging[under] = append(hanging[under], hung{thread: thread, isUnderOwnLines: isExact})
	}
	return hanging
}

func lastLineUpTo(file *hooks.DiffFile, side schema.Side, number int) (last *hooks.DiffLine) {
	for _, hunk := range file.Hunks {
		for i := range hunk.Lines {
			at := numberOn(side, &hunk.Lines[i])
			switch {
			case at > number:
				return last
			case at > 0:
				last = &hunk.Lines[i]
			}
		}
	}
	return last
}

func numberOn(side schema.Side, line *hooks.DiffLine) int {
	if side == schema.OldSide {
		return line.Old
	}
	return line.New
}

func (d *document) addThreads(s *section, threads []hung) {
	for _, each := range threads {
		for i, text := range d.drawThread(each, boxWidth(d.width, s)) {
			s.rows = append(s.rows, row{kind: threadRow, text: text, thread: each.thread, isStop: i == 0})
		}
	}
}

// boxWidth keeps prose to a length that is easy to read.
func boxWidth(width int, s *section) int {
	const widest = 100
	return min(width-s.gutter(), widest)
}

func (d *document) drawThread(each hung, width int) []string {
	t := d.theme
	thread := each.thread
	style := t.Warn
	if thread.Resolved {
		style = t.Good
	}
	title := style.Bold().Styled(strings.Join(thread.Marks(), ", ")) + " " + t.Dim.Styled(linesOf(thread.Span)+"  "+thread.ShortID)
	inner := width - len("| ")
	var body []string
	if thread.Resolved && !d.unfolded[thread.ID] {
		body = d.summarize(thread, inner)
	} else {
		body = d.spellOut(each, inner)
	}
	lines := []string{t.Cut(style.Styled("╭ ")+title, width)}
	for i, line := range body {
		edge := "│ "
		if i == len(body)-1 {
			edge = "╰ "
		}
		lines = append(lines, style.Styled(edge)+t.Cut(line, inner))
	}
	return lines
}

func linesOf(span schema.Span) string {
	text := fmt.Sprintf("line %d", span.Line)
	if span.EndLine > span.Line {
		text = fmt.Sprintf("lines %d-%d", span.Line, span.EndLine)
	}
	if span.Side == schema.OldSide {
		return "old " + text
	}
	return text
}

// summarize gives a line each to a thread's first comment and its last.
func (d *document) summarize(thread *hooks.Thread, width int) []string {
	t := d.theme
	var lines []string
	last := len(thread.Comments) - 1
	for i, comment := range thread.Comments {
		switch i {
		case 0, last:
			lines = append(lines, t.Excerpt(withoutAddress(comment.Author)+": "+comment.Text, width, 1)...)
		case 1:
			lines = append(lines, "… "+gitboard.Count(last-1, "more comment"))
		}
	}
	return theme.StyleAll(t.Dim, lines)
}

var mailAddress = regexp.MustCompile(` <[^<>]*>`)

func withoutAddress(author string) string { return mailAddress.ReplaceAllString(author, "") }

func (d *document) spellOut(each hung, width int) []string {
	t := d.theme
	var lines []string
	if !each.isUnderOwnLines {
		for i, quoted := range each.thread.Quote {
			lead := fmt.Sprintf("%d > ", each.thread.FirstQuotedLine()+i)
			lines = append(lines, theme.StyleAll(t.Dim, t.Indented(lead, quoted, width))...)
		}
	}
	for _, comment := range each.thread.Comments {
		lines = append(lines, t.Strong.Styled(theme.OneLine(comment.Author))+"  "+t.Dim.Styled(theme.When(comment.At)))
		lines = append(lines, t.Indented("  ", comment.Text, width)...)
	}
	if resolution := each.thread.Resolution; resolution != nil {
		lines = append(lines, t.Dim.Styled("Resolved by "+theme.OneLine(resolution.By)+"  "+theme.When(resolution.At)))
	}
	return lines
}
