package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// These sizes are in pixels.
const (
	cellWidth  = 9
	cellHeight = 18
	// baseline is how far below a cell's top its text stands.
	baseline = 14
	margin   = 12
)

// strokes draws borders as paths from a cell's corner, since fonts leave gaps between them.
var strokes = map[string]struct {
	path  string
	width float64
}{
	"─": {"m0 9h9", 1},
	"│": {"m4.5 0v18", 1},
	"╭": {"m4.5 18v-4.5q0-4.5 4.5-4.5", 1},
	"╮": {"m4.5 18v-4.5q0-4.5-4.5-4.5", 1},
	"╰": {"m4.5 0v4.5q0 4.5 4.5 4.5", 1},
	"╯": {"m4.5 0v4.5q0 4.5-4.5 4.5", 1},
	"━": {"m0 9h9", 2.5},
	"┃": {"m4.5 0v18", 2.5},
	"┏": {"m4.5 18v-9h4.5", 2.5},
	"┓": {"m4.5 18v-9h-4.5", 2.5},
	"┗": {"m4.5 0v9h4.5", 2.5},
	"┛": {"m4.5 0v9h-4.5", 2.5},
	"▏": {"m.5 0v18", 1},
	"▌": {"m2 1v16", 4},
	"█": {"m0 9h9", 10},
	"░": {"m0 9h9", 10},
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

const document = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" ` +
	`font-size="15" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
<g shape-rendering="crispEdges">%s</g>
%s</svg>
`

// svg places each word on the grid, so that it lines up in any monospaced font.
func (s shot) svg(rows [][]uv.Cell) string {
	var backgrounds, foregrounds strings.Builder
	for row, cells := range rows {
		for _, part := range spans(row, cells) {
			foreground, background := s.colors(part.style)
			if background != nil {
				backgrounds.WriteString(part.box(background))
			}
			if part.style.Underline != 0 {
				foregrounds.WriteString(part.underline(foreground))
			}
			foregrounds.WriteString(part.content(foreground))
		}
		foregrounds.WriteString("\n")
	}
	width := s.columns*cellWidth + 2*margin
	height := s.rows*cellHeight + 2*margin
	return fmt.Sprintf(document, width, height, hex(s.background), &backgrounds, &foregrounds)
}

// colors returns no background for a cell that has the terminal's own.
func (s shot) colors(style uv.Style) (foreground, background color.Color) {
	if style.Attrs&uv.AttrReverse != 0 {
		return cmp.Or(style.Bg, s.background), cmp.Or(style.Fg, s.foreground)
	}
	return cmp.Or(style.Fg, s.foreground), style.Bg
}

// span is neighbouring cells that are drawn as one: a word, a stretch of border, or spaces.
type span struct {
	x, y, width int
	style       uv.Style
	// first is the content of the first cell, and text that of them all.
	first, text string
}

func spans(row int, cells []uv.Cell) []span {
	var found []span
	for start := 0; start < len(cells); {
		first := cells[start]
		text := first.Content
		end := start + max(first.Width, 1)
		for end < len(cells) && joins(first, cells[end]) {
			text += cells[end].Content
			end++
		}
		found = append(found, span{
			x:     margin + start*cellWidth,
			y:     margin + row*cellHeight,
			width: (end - start) * cellWidth,
			style: first.Style,
			first: first.Content,
			text:  text,
		})
		start = end
	}
	return found
}

// joins reports whether next belongs to the span that starts with first.
func joins(first, next uv.Cell) bool {
	if !next.Style.Equal(&first.Style) {
		return false
	}
	if _, isStroke := strokes[first.Content]; isStroke || first.Content == " " {
		return next.Content == first.Content
	}
	return isVisibleASCII(first) && isVisibleASCII(next)
}

func isVisibleASCII(c uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }

func (s span) box(fill color.Color) string {
	return fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`,
		s.x, s.y, s.width, cellHeight, hex(fill))
}

func (s span) underline(c color.Color) string {
	return fmt.Sprintf(`<path d="M%d %dh%d" stroke="%s"/>`, s.x, s.y+cellHeight-1, s.width, hex(c))
}

func (s span) content(c color.Color) string {
	if stroke, isStroke := strokes[s.first]; isStroke {
		path := ""
		for x := s.x; x < s.x+s.width; x += cellWidth {
			path += fmt.Sprintf("M%d %d%s", x, s.y, stroke.path)
		}
		return fmt.Sprintf(`<path d="%s" fill="none" stroke="%s" stroke-width="%g"/>`, path, hex(c), stroke.width)
	}
	if strings.TrimSpace(s.text) == "" {
		return ""
	}
	weight := ""
	if s.style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	return fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`,
		s.x, s.y+baseline, hex(c), weight, html.EscapeString(s.text))
}
