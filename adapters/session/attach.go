package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"kangentic/adapters/session/internal/screen"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

// DetachKey is the key that ends Attach and leaves the agent running.
const DetachKey = "Ctrl-]"

// Attach connects the terminal in to a task's agent until the person presses
// DetachKey, which makes detached true, or the session ends.
func (s *Store) Attach(ctx context.Context, task schema.TaskID, in *os.File, out io.Writer) (detached bool, err error) {
	c, err := s.supervisors.dial(ctx, task)
	if err != nil {
		return false, err
	}
	defer c.close()

	fd := int(in.Fd())
	if !term.IsTerminal(fd) {
		return false, schema.Errorf("attaching needs a terminal; without one, use %s and %s",
			schema.OpPeek.Action(), schema.OpSend.Action())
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
	return a.run(ctx, keyboard, out)
}

// attachment joins a person's terminal, which is in raw mode, to a supervisor.
type attachment struct {
	client  *client
	fd      int
	sending sync.Mutex
}

func (a *attachment) run(ctx context.Context, keyboard cancelreader.CancelReader, out io.Writer) (bool, error) {
	resized := make(chan os.Signal, 1)
	terminal.NotifyResize(resized)
	a.sendSize(opAttach)

	var workers sync.WaitGroup
	workers.Go(func() {
		for range resized {
			a.sendSize("")
		}
	})
	detached := false
	workers.Go(func() {
		detached = a.forwardKeys(keyboard)
		a.leave()
	})
	stopWatchingContext := context.AfterFunc(ctx, a.leave)
	defer stopWatchingContext()

	err := a.forwardOutput(out)

	signal.Stop(resized)
	close(resized)
	keyboard.Cancel()
	a.client.close()
	workers.Wait()
	return detached, unlessCanceled(ctx, err)
}

// forwardOutput shows what the agent draws, until the supervisor has no more to send.
func (a *attachment) forwardOutput(out io.Writer) error {
	var writeErr error
	last, err := a.client.listen(func(next reply) bool {
		_, writeErr = out.Write(next.Output)
		return writeErr == nil
	})
	if !last.Final { // the supervisor could not say how to restore the screen
		fmt.Fprint(out, ansi.ResetModeAltScreen+screen.ResetModes()+"\r\n")
	}
	if writeErr != nil {
		return writeErr
	}
	if errors.Is(err, ErrNotLive) {
		return nil // it was live when we came
	}
	return err
}

func (a *attachment) send(req request) {
	a.sending.Lock()
	defer a.sending.Unlock()
	_ = a.client.conn.out.Encode(req) // the reading side notices a lost connection
}

func (a *attachment) sendSize(op operation) {
	cols, rows, _ := term.GetSize(a.fd) // zero leaves the size as it is
	a.send(request{Op: op, Cols: cols, Rows: rows})
}

func (a *attachment) leave() { a.client.finishSending(lastReplyTimeout) }

func (a *attachment) forwardKeys(keyboard io.Reader) (detached bool) {
	buffer := make([]byte, 4096)
	for {
		n, err := keyboard.Read(buffer)
		if err != nil {
			return false
		}
		keys, found := beforeDetach(buffer[:n])
		if len(keys) > 0 {
			a.send(request{Keys: keys})
		}
		if found {
			return true
		}
	}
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
