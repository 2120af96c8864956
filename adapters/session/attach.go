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
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"kangentic/adapters/session/internal/keyboard"
	"kangentic/adapters/session/internal/screen"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

// DetachKey is the key that ends Attach and leaves the agent running.
const DetachKey = "Ctrl-]"

// Attach connects the terminal in to a task's agent until the person presses
// DetachKey, which makes detached true, or the session ends.
func (s *Store) Attach(ctx context.Context, task schema.TaskID, in *os.File, out io.Writer) (detached bool, err error) {
	return s.AttachUntil(ctx, task, DetachKey, in, out)
}

// AttachUntil is Attach with another key to detach.
func (s *Store) AttachUntil(
	ctx context.Context, task schema.TaskID, key schema.ControlKey, in *os.File, out io.Writer,
) (detached bool, err error) {
	character, ok := key.Character()
	if !ok {
		return false, schema.Invalid.Errorf("", "%q cannot be the key that detaches; use one such as %s", key, DetachKey)
	}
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
	input, err := cancelreader.NewReader(in)
	if err != nil {
		return false, fmt.Errorf("read the terminal: %w", err)
	}
	defer func() { _ = input.Close() }()
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return false, fmt.Errorf("set up the terminal: %w", err)
	}
	defer func() { err = errors.Join(err, term.Restore(fd, cooked)) }()

	shown := newAttachedScreen(fd, out, key)
	defer shown.close()
	a := &attachment{client: c, shown: shown, filter: keyboard.NewFilter(character)}
	return a.run(ctx, input, shown)
}

// attachment joins a person's terminal, which is in raw mode, to a supervisor.
type attachment struct {
	client  *client
	shown   *attachedScreen
	filter  *keyboard.Filter
	sending sync.Mutex
}

func (a *attachment) run(ctx context.Context, input cancelreader.CancelReader, out io.Writer) (bool, error) {
	resized := make(chan os.Signal, 1)
	terminal.NotifyResize(resized)
	a.sendSize(opAttach)

	var workers sync.WaitGroup
	workers.Go(func() {
		for range resized {
			a.sendSize("")
		}
	})
	typed := make(chan []byte)
	unwanted := make(chan struct{})
	workers.Go(func() { readKeys(input, typed, unwanted) })
	detached := false
	workers.Go(func() {
		detached = a.forwardKeys(typed)
		input.Cancel() // the keys that follow are the caller's
		close(unwanted)
		a.leave()
	})
	stopWatchingContext := context.AfterFunc(ctx, a.leave)
	defer stopWatchingContext()

	err := a.forwardOutput(out)

	signal.Stop(resized)
	close(resized)
	input.Cancel()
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
	cols, rows := a.shown.fit()
	a.send(request{Op: op, Cols: cols, Rows: rows})
}

func (a *attachment) leave() { a.client.finishSending(lastReplyTimeout) }

// forwardKeys returns at the detach key, or when there is nothing more to read.
func (a *attachment) forwardKeys(typed <-chan []byte) (detached bool) {
	for !detached {
		var impatient <-chan time.Time
		if patience := a.filter.Patience(); patience > 0 {
			impatient = time.After(patience)
		}
		var keys []byte
		select {
		case next, more := <-typed:
			if !more {
				return false
			}
			keys, detached = a.filter.Take(next)
		case <-impatient:
			keys = a.filter.Flush()
		}
		if len(keys) > 0 {
			a.send(request{Keys: keys})
		}
	}
	return true
}

// readKeys closes typed when the input ends, or nobody takes the keys any more.
func readKeys(input io.Reader, typed chan<- []byte, unwanted <-chan struct{}) {
	defer close(typed)
	buffer := make([]byte, 4096)
	for {
		n, err := input.Read(buffer)
		if err != nil {
			return
		}
		select {
		case typed <- bytes.Clone(buffer[:n]):
		case <-unwanted:
			return
		}
	}
}
