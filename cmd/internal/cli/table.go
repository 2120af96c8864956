package cli

import (
	"bytes"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// row is printable cells with cellEnd between them. As one string, a row of a long list takes a third of the memory.
type row string

const cellEnd = '\t'

// table prints rows of printable cells in aligned columns.
func (a *app) table(cells [][]string) {
	rows := make([]row, len(cells))
	for i := range cells {
		rows[i] = row(strings.Join(cells[i], string(cellEnd)))
	}
	if len(cells) > 0 {
		a.align(rows, len(cells[0]))
	}
}

// align leaves out a column that is empty throughout, and on a terminal cuts rows that would wrap.
func (a *app) align(rows []row, cells int) {
	widths := make([]int, cells-1)
	for _, rest := range rows {
		for i := range widths {
			_, cellWidth := rest.take()
			widths[i] = max(widths[i], cellWidth)
		}
	}
	limit := 0
	if isTerminal(os.Stdout) {
		limit = terminalWidth()
	}
	var line []byte
	for _, rest := range rows {
		line = line[:0]
		for _, columnWidth := range widths {
			cell, cellWidth := rest.take()
			if columnWidth > 0 {
				line = append(append(line, cell...), strings.Repeat(" ", columnWidth+2-cellWidth)...)
			}
		}
		line = bytes.TrimRight(append(line, rest...), " ")
		if limit > 0 && len(line) > limit {
			line = append(line[:0], ansi.Truncate(string(line), limit, "…")...)
		}
		_, _ = a.out.Write(append(line, '\n')) // the last flush reports a failure
	}
}

// take cuts off the first cell, which is not the last.
func (r *row) take() (cell string, cellWidth int) {
	text := string(*r)
	end := 0
	for text[end] >= ' ' && text[end] <= '~' {
		end++
	}
	cellWidth = end
	if text[end] != cellEnd {
		end = strings.IndexByte(text, cellEnd)
		cellWidth = width(text[:end])
	}
	*r = row(text[end+1:])
	return text[:end], cellWidth
}
