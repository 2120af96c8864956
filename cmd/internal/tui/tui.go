// Package tui is the live board. Like the other front ends it only calls hooks and draws.
//
// The model routes each message to the part that owns it, and draws a frame: the header, the banners, the screen of
// the current page, any dialog, the notice and the key bar. The parts that stand alone are the packages below this one.
//
// To add a screen, write a type that satisfies the screen interface, give it a page in pages.go, add it to the pages
// in model.connect, and bind a key that opens the page. To add an operation, write a job in package jobs and bind a key
// that starts it.
package tui

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
)

// framesPerSecond keeps the wait for the next frame well within 16 ms. No frame is drawn while nothing changes.
const framesPerSecond = 120

// Run shows the board of the repository around dir until the person quits.
func Run(ctx context.Context, dir string, starting hooks.Progress) error {
	// Ctrl-C in an editor or a shortcut is for that program. Bubble Tea handles the signals that are for us.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	m, err := newModel(ctx, dir, starting)
	if err != nil {
		return err
	}
	defer func() {
		cancel()
		m.feed.Close()
	}()
	fmt.Print(saveTitle)
	defer fmt.Print(restoreTitle)
	_, err = m.newProgram().Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

func (m *model) newProgram(options ...tea.ProgramOption) *tea.Program {
	options = append(options, tea.WithFPS(framesPerSecond))
	m.program = tea.NewProgram(m, options...)
	return m.program
}
