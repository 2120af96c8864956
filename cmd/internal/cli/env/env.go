// Package env is what a command runs in: the streams, the clock and the global flags. It prints data, words notices
// and errors, asks questions, and opens the board.
package env

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

// System is what the process gives a command. Tests supply their own.
type System struct {
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer

	StdinIsTerminal  bool
	StdoutIsTerminal bool
	StderrIsTerminal bool
	// TerminalWidth is 0 if Stdout is not a terminal, or does not tell its size.
	TerminalWidth int

	Now func() time.Time
}

// Env is one run of the program.
type Env struct {
	System

	// Out buffers Stdout until the command ends, so that a slow reader never holds the board's lock.
	// It remembers a failed write, which the last flush reports.
	Out *bufio.Writer

	// Dirs, JSON and Yes are the global flags -C, --json and --yes.
	Dirs []string
	JSON bool
	Yes  bool
}

// New returns an Env with no flag set.
func New(system System) *Env {
	return &Env{System: system, Out: bufio.NewWriterSize(system.Stdout, 64<<10)}
}

// Width is 0 when output is not a terminal and COLUMNS does not say.
func (e *Env) Width() int {
	if e.TerminalWidth > 0 {
		return e.TerminalWidth
	}
	width, _ := strconv.Atoi(os.Getenv("COLUMNS")) // anything but a number counts as unset
	return max(width, 0)
}

// CanDrawScreen reports whether a program can take over the whole terminal.
func (e *Env) CanDrawScreen() bool { return e.StdinIsTerminal && e.StdoutIsTerminal && !isDumb() }

func isDumb() bool { return os.Getenv("TERM") == "dumb" }

// EnterDirs changes to each folder that -C named, once.
func (e *Env) EnterDirs() error {
	for _, dir := range e.Dirs {
		if dir == "" {
			continue
		}
		if err := os.Chdir(dir); err != nil {
			return Failure{Err: fmt.Errorf("-C: %w", err)}
		}
	}
	e.Dirs = nil
	return nil
}
