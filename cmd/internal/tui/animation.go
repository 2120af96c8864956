package tui

import (
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
)

// animation is the spinner and its clock. The clock runs only while it is needed, so that an idle board draws nothing.
type animation struct {
	spinner spinner.Model
	running bool
}

func newAnimation() animation {
	dots := spinner.MiniDot
	dots.FPS = time.Second / 8
	return animation{spinner: spinner.New(spinner.WithSpinner(dots))}
}

func (a *animation) start(isNeeded func() bool) tea.Cmd {
	if a.running || !isNeeded() {
		return nil
	}
	a.running = true
	return a.spinner.Tick
}

func (a *animation) tick(msg spinner.TickMsg, isNeeded func() bool) tea.Cmd {
	a.running = isNeeded()
	if !a.running {
		return nil
	}
	var next tea.Cmd
	a.spinner, next = a.spinner.Update(msg)
	return next
}
