// Package canvas holds what the parts of the live board share while they draw a frame:
// the theme, the spinner, and what the mouse can hit.
package canvas

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/theme"
)

// Canvas is the frame that is being drawn, or else the last one.
type Canvas struct {
	theme.Theme
	// Spinner is the sign for work that is under way.
	Spinner string
	targets []target
}

type target struct {
	area  Area
	value any
}

// Area is a rectangle of the screen, in cells.
type Area struct {
	X, Y          int
	Width, Height int
}

// Row returns an area that is one line high.
func Row(x, y, width int) Area { return Area{X: x, Y: y, Width: width, Height: 1} }

func (a Area) contains(mouse tea.Mouse) bool {
	return image.Pt(mouse.X, mouse.Y).In(image.Rect(a.X, a.Y, a.X+a.Width, a.Y+a.Height))
}

// Button is a target that does nothing but answer a click.
type Button func() tea.Cmd

// New returns a canvas with a dark theme, which serves until the terminal has said what it is like.
func New() *Canvas { return &Canvas{Theme: theme.New(true, ansi.WcWidth)} }

// Begin starts a frame, and forgets the targets of the last.
func (c *Canvas) Begin(spinner string) {
	c.Spinner = spinner
	c.targets = c.targets[:0]
}

// AddTarget says what is drawn in an area, in a type of the drawer's own.
func (c *Canvas) AddTarget(area Area, value any) {
	c.targets = append(c.targets, target{area: area, value: value})
}

// AddButton makes an area answer a click.
func (c *Canvas) AddButton(area Area, click Button) { c.AddTarget(area, click) }

// TargetAt returns the target that was added last of those under the mouse, or nil.
func (c *Canvas) TargetAt(mouse tea.Mouse) any {
	for _, t := range slices.Backward(c.targets) {
		if t.area.contains(mouse) {
			return t.value
		}
	}
	return nil
}
