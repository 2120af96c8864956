// Package terminal runs a program on a pseudo-terminal that nobody need be
// watching, and lets people watch it and type at it.
package terminal

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/creack/pty"

	"kangentic/adapters/session/internal/screen"
)

const (
	defaultCols = 120
	defaultRows = 40
	maxCols     = 500
	maxRows     = 200

	// drainTimeout bounds the wait for last output, which ends only when every
	// process has let go of the terminal.
	drainTimeout = 200 * time.Millisecond
)

// ErrClosed is returned for input to a terminal that has been closed.
var ErrClosed = errors.New("the terminal is closed")

// Terminal is a pseudo-terminal and the screen that its program has drawn.
type Terminal struct {
	master  *os.File
	device  string // the program's end
	input   chan keys
	stirred chan struct{}
	resized chan struct{}
	drained chan struct{}
	closed  chan struct{}

	mu         sync.Mutex
	screen     *screen.Screen
	viewers    map[*Viewer]bool
	lastOutput time.Time
	// How the program left its input when it ended.
	leftUnread, leftLineBuffered bool
}

type keys struct {
	data    []byte
	written chan error
}

func newKeys(data []byte) keys { return keys{data: data, written: make(chan error, 1)} }

// Start runs cmd on a new terminal, in a session of its own. It calls onOutput,
// which must not block, whenever the program has written something.
func Start(cmd *exec.Cmd, onOutput func()) (*Terminal, error) {
	t, err := start(cmd, func(t *Terminal, output []byte) {
		t.draw(output)
		t.stir()
		onOutput()
	})
	if err != nil {
		return nil, err
	}
	go t.keepRunning(cmd.Process.Pid)
	go t.repeatResizes(cmd.Process.Pid)
	return t, nil
}

// StartPlain is Start for a program that only prints.
// Its output goes to sink, which must not keep it, and the screen stays blank.
func StartPlain(cmd *exec.Cmd, sink func([]byte)) (*Terminal, error) {
	return start(cmd, func(_ *Terminal, output []byte) { sink(output) })
}

func start(cmd *exec.Cmd, take func(*Terminal, []byte)) (*Terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = slave.Close() }()
	if err := pty.Setsize(master, &pty.Winsize{Cols: defaultCols, Rows: defaultRows}); err != nil {
		_ = master.Close()
		return nil, err
	}
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	cmd.SysProcAttr = controlling()
	if err := cmd.Start(); err != nil {
		_ = master.Close()
		return nil, err
	}
	t := &Terminal{
		master:  master,
		device:  slave.Name(),
		input:   make(chan keys, 256),
		stirred: make(chan struct{}, 1),
		resized: make(chan struct{}, 1),
		drained: make(chan struct{}),
		closed:  make(chan struct{}),
		viewers: map[*Viewer]bool{},
	}
	t.screen = screen.New(defaultCols, defaultRows, func(answer []byte) {
		select {
		case t.input <- newKeys(answer):
		default: // the program asks and never reads
		}
	})
	go t.readOutput(take)
	go t.writeInput()
	return t, nil
}

func (t *Terminal) readOutput(take func(*Terminal, []byte)) {
	defer close(t.drained)
	buffer := make([]byte, 16<<10)
	for {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		take(t, buffer[:n])
	}
}

func (t *Terminal) draw(output []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	mirror := t.screen.Write(output)
	for viewer := range t.viewers {
		viewer.add(mirror)
	}
	t.lastOutput = time.Now()
}

// writeInput is the only writer, so that no answer or key lands inside a paste.
func (t *Terminal) writeInput() {
	for {
		select {
		case next := <-t.input:
			t.stir()
			_, err := t.master.Write(next.data)
			next.written <- err
		case <-t.closed:
			return
		}
	}
}

// Type writes to the program's input. It blocks while the input is full.
func (t *Terminal) Type(data []byte) error {
	next := newKeys(data)
	select {
	case t.input <- next:
	case <-t.closed:
		return ErrClosed
	}
	select {
	case err := <-next.written:
		return err
	case <-t.closed:
		return ErrClosed
	}
}

// Resize changes the terminal's size and tells the program. It ignores a size of zero.
func (t *Terminal) Resize(cols, rows int) {
	if cols < 1 || rows < 1 {
		return
	}
	cols = min(cols, maxCols)
	rows = min(rows, maxRows)
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case <-t.closed:
	default:
		t.screen.Resize(cols, rows)
		size := pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
		_ = pty.Setsize(t.master, &size) // fails only if the program has gone
		wake(t.resized)
	}
}

// Snapshot is a terminal at one instant.
type Snapshot struct {
	Title, Text string
	Pastes      bool      // bracketed paste is on
	LastOutput  time.Time // zero if there has been none
}

// Snapshot returns what the terminal shows.
func (t *Terminal) Snapshot() Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Snapshot{
		Title:      t.screen.Title(),
		Text:       t.screen.Text(),
		Pastes:     t.screen.Pastes(),
		LastOutput: t.lastOutput,
	}
}

// Scrollback returns the lines that have left the screen, and the screen's own, as plain text.
func (t *Terminal) Scrollback() (above, shown string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Scrollback(), t.screen.Text()
}

// Close takes the last output of a program that has ended. The screen can still be read.
func (t *Terminal) Close() {
	select {
	case <-t.drained:
	case <-time.After(drainTimeout):
	}
	unread := t.Unread()
	lineBuffered := t.LineBuffered()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leftUnread = unread
	t.leftLineBuffered = lineBuffered
	close(t.closed)
	t.screen.Close()
	_ = t.master.Close()
}
