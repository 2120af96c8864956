package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

const cellWidth, cellHeight, margin = 9, 18, 12

// strokes draws borders as paths from a cell's corner, since fonts leave gaps between them.
var strokes = map[string]struct {
	path  string
	width float64
}{
	"─": {"m0 9h9", 1}, "│": {"m4.5 0v18", 1}, "╭": {"m4.5 18v-4.5q0-4.5 4.5-4.5", 1}, "╮": {"m4.5 18v-4.5q0-4.5-4.5-4.5", 1},
	"╰": {"m4.5 0v4.5q0 4.5 4.5 4.5", 1}, "╯": {"m4.5 0v4.5q0 4.5-4.5 4.5", 1},
	"━": {"m0 9h9", 2.5}, "┃": {"m4.5 0v18", 2.5}, "┏": {"m4.5 18v-9h4.5", 2.5}, "┓": {"m4.5 18v-9h-4.5", 2.5}, "┗": {"m4.5 0v9h4.5", 2.5}, "┛": {"m4.5 0v9h-4.5", 2.5},
	"▏": {"m.5 0v18", 1}, "▌": {"m2 1v16", 4}, "█": {"m0 9h9", 10}, "░": {"m0 9h9", 10},
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// svg places each word on the grid, so that it lines up in any monospaced font.
func (s shot) svg(rows [][]uv.Cell) string {
	var under, over strings.Builder
	for row, cells := range rows {
		for column := 0; column < len(cells); {
			first := cells[column]
			text := cells[column].Content
			end := column + max(cells[column].Width, 1)
			stroke, isStroke := strokes[text]
			joins := func(next uv.Cell) bool {
				isLetter := func(c uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
				return next.Style.Equal(&first.Style) && (isLetter(first) && isLetter(next) || next.Content == first.Content && (isStroke || next.Content == " "))
			}
			for ; end < len(cells) && joins(cells[end]); end++ {
				text += cells[end].Content
			}
			ink := cmp.Or(first.Style.Fg, s.ink)
			paper := first.Style.Bg
			if first.Style.Attrs&uv.AttrReverse != 0 {
				ink, paper = cmp.Or(paper, s.paper), ink
			}
			x := margin + column*cellWidth
			y := margin + row*cellHeight
			width := (end - column) * cellWidth
			if paper != nil {
				fmt.Fprintf(&under, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, cellHeight, hex(paper))
			}
			if first.Style.Underline != 0 {
				fmt.Fprintf(&over, `<path d="M%d %dh%d" stroke="%s"/>`, x, y+cellHeight-1, width, hex(ink))
			}
			weight := map[bool]string{true: ` font-weight="bold"`}[first.Style.Attrs&uv.AttrBold != 0]
			switch {
			case isStroke:
				path := ""
				for at := x; at < x+width; at += cellWidth {
					path += fmt.Sprintf("M%d %d%s", at, y, stroke.path)
				}
				fmt.Fprintf(&over, `<path d="%s" fill="none" stroke="%s" stroke-width="%g"/>`, path, hex(ink), stroke.width)
			case strings.TrimSpace(text) != "":
				fmt.Fprintf(&over, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, x, y+14, hex(ink), weight, html.EscapeString(text))
			}
			column = end
		}
		over.WriteString("\n")
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="15" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
<g shape-rendering="crispEdges">%s</g>
%s</svg>
`, s.columns*cellWidth+2*margin, s.rows*cellHeight+2*margin, hex(s.paper), &under, &over)
}
