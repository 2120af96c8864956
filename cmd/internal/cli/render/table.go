package render

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/cli/env"
	"kangentic/schema"
)

// Table prints rows of printable cells in aligned columns.
// It leaves out a column that is empty throughout, and on a terminal cuts rows that would wrap.
func Table(e *env.Env, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	last := len(rows[0]) - 1 // the last cell needs no padding
	widths := make([]int, last)
	for _, cells := range rows {
		widen(widths, cells)
	}
	limit := lineLimit(e)
	var line []byte
	for _, cells := range rows {
		line = appendPadded(line[:0], cells, widths)
		line = append(line, cells[last]...)
		line = printLine(e, line, limit)
	}
}

// OneLineEach makes cells that hold anyone's text printable.
func OneLineEach(cells ...string) []string {
	printable := make([]string, len(cells))
	for i, cell := range cells {
		printable[i] = schema.OneLine(cell)
	}
	return printable
}

// widen makes each column wide enough for a row's cell.
func widen(widths []int, cells []string) {
	for i := range widths {
		widths[i] = max(widths[i], width(cells[i]))
	}
}

func appendPadded(line []byte, cells []string, widths []int) []byte {
	for i, columnWidth := range widths {
		if columnWidth > 0 {
			line = append(line, cells[i]...)
			line = append(line, strings.Repeat(" ", columnWidth+columnGap-width(cells[i]))...)
		}
	}
	return line
}

// lineLimit is zero where a line may be of any length.
func lineLimit(e *env.Env) int {
	if e.StdoutIsTerminal {
		return e.Width()
	}
	return 0
}

// printLine returns the line's buffer, for the next.
func printLine(e *env.Env, line []byte, limit int) []byte {
	line = bytes.TrimRight(line, " ")
	if limit > 0 && len(line) > limit {
		line = append(line[:0], ansi.Truncate(string(line), limit, "…")...)
	}
	line = append(line, '\n')
	_, _ = e.Out.Write(line) // the last flush reports a failure
	return line
}
