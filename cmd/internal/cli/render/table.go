package render

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/cli/env"
	"kangentic/schema"
)

// row is printable cells with cellEnd between them. As one string, a row of a long list takes a third of the memory.
type row string

const cellEnd = '\t'

// Table prints rows of printable cells in aligned columns.
func Table(e *env.Env, cells [][]string) {
	if len(cells) == 0 {
		return
	}
	rows := make([]row, len(cells))
	for i := range cells {
		rows[i] = row(strings.Join(cells[i], string(cellEnd)))
	}
	align(e, rows, len(cells[0]))
}

// OneLineEach makes cells that hold anyone's text printable.
func OneLineEach(cells ...string) []string {
	printable := make([]string, len(cells))
	for i, cell := range cells {
		printable[i] = schema.OneLine(cell)
	}
	return printable
}

// align leaves out a column that is empty throughout, and on a terminal cuts rows that would wrap.
func align(e *env.Env, rows []row, cellsPerRow int) {
	widths := make([]int, cellsPerRow-1) // the last cell needs no padding
	for _, rest := range rows {
		for i := range widths {
			_, cellWidth := rest.take()
			widths[i] = max(widths[i], cellWidth)
		}
	}
	limit := 0
	if e.StdoutIsTerminal {
		limit = e.Width()
	}
	var line []byte
	for _, rest := range rows {
		line = line[:0]
		for _, columnWidth := range widths {
			cell, cellWidth := rest.take()
			if columnWidth > 0 {
				line = append(line, cell...)
				line = append(line, strings.Repeat(" ", columnWidth+columnGap-cellWidth)...)
			}
		}
		line = append(line, rest...)
		line = bytes.TrimRight(line, " ")
		if limit > 0 && len(line) > limit {
			line = append(line[:0], ansi.Truncate(string(line), limit, "…")...)
		}
		line = append(line, '\n')
		_, _ = e.Out.Write(line) // the last flush reports a failure
	}
}

// take cuts off the first cell, which must not be the last.
func (r *row) take() (cell string, cellWidth int) {
	text := string(*r)
	end := 0
	for text[end] >= ' ' && text[end] <= '~' {
		end++
	}
	cellWidth = end
	if text[end] != cellEnd { // the cell is not plain ASCII
		end = strings.IndexByte(text, cellEnd)
		cellWidth = width(text[:end])
	}
	*r = row(text[end+1:])
	return text[:end], cellWidth
}
