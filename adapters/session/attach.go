package session

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"kangentic/adapters/session/internal/screen"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

// DetachKey is the key that ends Attach and leaves the agent running.
const DetachKey = "Ctrl-]"

// farewellTimeout bounds the wait for a supervisor's last output after a detach.
const farewellTimeout = 2 * time.Second

// Attach connects the terminal in to a task's agent until the person presses
// DetachKey, which makes detached true, or the session ends.
func (s *Store) Attach(ctx context.Context, task schema.TaskID, in *os.File, out io.Writer) (detached bool, err error) {
	c, err := s.dial(ctx, task)
	if err != nil {
		return false, err
	}
	defer func() { _ = c.Close() }()

	fd := int(in.Fd())
	if !term.IsTerminal(fd) {
		return false, errors.New("attaching needs a terminal; without one, use `kangentic peek` and `kangentic send`")
	}
	// A plain read could not be cancelled, and would swallow the next key meant for the caller.
	keyboard, err := cancelreader.NewReader(in)
	if err != nil {
		return false, fmt.Errorf("read the terminal: %w", err)
	}
	defer func() { _ = keyboard.Close() }()
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return false, fmt.Errorf("set up the terminal: %w", err)
	}
	defer func() { err = errors.Join(err, term.Restore(fd, cooked)) }()

	a := &attachment{client: c, fd: fd}
	resized := make(chan os.Signal, 1)
	terminal.NotifyResize(resized)
	a.sendSize(opAttach)

	var workers sync.WaitGroup
	workers.Go(func() {
		for range resized {
			a.sendSize("")
		}
	})
	workers.Go(func() {
		detached = a.forwardKeys(keyboard)
		a.leave()
	})
	defer context.AfterFunc(ctx, a.leave)()

	var writeErr error
	last, err := c.listen(func(next reply) bool {
		_, writeErr = out.Write(next.Output)
		return writeErr == nil
	})
	if !last.Final { // the supervisor could not say how to restore the screen
		fmt.Fprint(out, ansi.ResetModeAltScreen+screen.ResetModes()+"\r\n")
	}
	signal.Stop(resized)
	close(resized)
	keyboard.Cancel()
	_ = c.Close()
	workers.Wait()

	if errors.Is(err, ErrNotLive) {
		err = nil // it was live when we came
	}
	return detached, cmp.Or(ctx.Err(), writeErr, err)
}

type attachment struct {
	*client
	fd      int
	sending sync.Mutex
}

func (a *attachment) send(req request) {
	a.sending.Lock()
	defer a.sending.Unlock()
	_ = a.out.Encode(req) // the reading side notices a lost connection
}

func (a *attachment) sendSize(op operation) {
	cols, rows, _ := term.GetSize(a.fd) // zero leaves the size as it is
	a.send(request{Op: op, Cols: cols, Rows: rows})
}

func (a *attachment) leave() {
	_ = a.CloseWrite()
	_ = a.SetDeadline(time.Now().Add(farewellTimeout))
}

func (a *attachment) forwardKeys(keyboard io.Reader) (detached bool) {
	for buffer := make([]byte, 4096); !detached; {
		n, err := keyboard.Read(buffer)
		if err != nil {
			return false
		}
		var keys []byte
		keys, detached = beforeDetach(buffer[:n])
		if len(keys) > 0 {
			a.send(request{Keys: keys})
		}
	}
	return true
}

// beforeDetach cuts keys at DetachKey, in whichever encoding the agent has asked the terminal for.
func beforeDetach(keys []byte) (before []byte, found bool) {
	encodings := []string{"\x1d", "\x1b[27;5;93~"} // plain, and modifyOtherKeys
	for _, ctrl := range []int{5, 69, 133, 197} {  // kitty's, with Caps Lock and Num Lock
		encodings = append(encodings, fmt.Sprintf("\x1b[93;%du", ctrl), fmt.Sprintf("\x1b[93;%d:1u", ctrl))
	}
	for _, encoding := range encodings {
		if i := bytes.Index(keys, []byte(encoding)); i >= 0 {
			keys = keys[:i]
			found = true
		}
	}
	return keys, found
}
