package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// The room that a frame takes from its content: a border on each side, and a space inside the left and the right.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// Frame is a border with words set into its top and bottom.
type Frame struct {
	Border   lipgloss.Border
	Style    ansi.Style
	Title    string
	TopRight string
	Footer   string
}

// Framed draws a frame around content.
func (t *Theme) Framed(frame Frame, content []string, width int) []string {
	border := frame.Border
	styled := frame.Style.Styled
	edge := func(rule, left, right string) string {
		if right != "" {
			right = " " + right + " "
		}
		if left != "" {
			left = " " + t.Cut(left, width-FrameWidth-t.Width(right)) + " "
		}
		const corners = 2
		length := max(width-corners-t.Width(left+right), 0)
		return left + styled(strings.Repeat(rule, length)) + right
	}

	lines := []string{styled(border.TopLeft) + edge(border.Top, frame.Title, frame.TopRight) + styled(border.TopRight)}
	side := styled(border.Left)
	for _, line := range content {
		lines = append(lines, side+" "+t.Fit(line, width-FrameWidth)+" "+side)
	}
	return append(lines, styled(border.BottomLeft)+edge(border.Bottom, frame.Footer, "")+styled(border.BottomRight))
}

// Box draws the frame of a dialog.
func (t *Theme) Box(title string, content []string, width int) []string {
	frame := Frame{Border: lipgloss.RoundedBorder(), Style: t.Accent, Title: t.Strong.Styled(OneLine(title))}
	return t.Framed(frame, content, width)
}

// Block is lines that are drawn at one width.
type Block struct {
	Lines []string
	Width int
}

// Beside joins blocks from left to right, into at least height lines.
func (t *Theme) Beside(height int, blocks ...Block) []string {
	for _, block := range blocks {
		height = max(height, len(block.Lines))
	}
	lines := make([]string, height)
	for row := range lines {
		var line strings.Builder
		for _, block := range blocks {
			cell := ""
			if row < len(block.Lines) {
				cell = block.Lines[row]
			}
			line.WriteString(t.Fit(cell, block.Width))
		}
		lines[row] = line.String()
	}
	return lines
}

// Flow puts as many items on each line as fit.
func (t *Theme) Flow(items []string, width int) []string {
	const gap = "  "
	var lines []string
	for _, item := range items {
		last := len(lines) - 1
		if last >= 0 && t.Width(lines[last])+len(gap)+t.Width(item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// Overlay draws box over the middle of under, in place and a little above the centre. It fades the rest.
func (t *Theme) Overlay(under, box Block) {
	left := (under.Width - box.Width) / 2
	right := left + box.Width
	top := max(len(under.Lines)-len(box.Lines), 0) / 3
	for row, line := range under.Lines {
		plain := ansi.Strip(line)
		if row < top || row >= top+len(box.Lines) {
			under.Lines[row] = t.Line.Styled(plain)
			continue
		}
		before := t.Fit(t.Measure.Truncate(plain, left, ""), left)
		after := t.Measure.TruncateLeft(plain, right, "")
		if t.Width(after) > under.Width-right { // a wide character lies under the edge
			after = " " + t.Measure.TruncateLeft(plain, right+1, "")
		}
		under.Lines[row] = t.Line.Styled(before) + box.Lines[row-top] + t.Line.Styled(after)
	}
}
