package session

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"kangentic/adapters/session/internal/proc"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

const (
	acceptRetry   = 100 * time.Millisecond
	frameInterval = 50 * time.Millisecond // of a mirror
	// maxPieceBytes keeps a repaint with all its scrollback from being encoded at once.
	maxPieceBytes = 64 << 10
	// lastReplyTimeout bounds the wait for the last replies on a connection that one end is leaving.
	lastReplyTimeout = 2 * time.Second
)

// server answers the requests that reach a supervisor's socket.
type server struct {
	sv *supervisor
}

// serve answers clients until stop is called, which gives them a moment to take their last replies.
func (s server) serve(listener *net.UnixListener) (stop func()) {
	closing, startClosing := context.WithCancel(context.Background())
	var handlers sync.WaitGroup
	handlers.Go(func() {
		for {
			socket, err := listener.AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				log.Print(err)
				time.Sleep(acceptRetry)
				continue
			}
			handlers.Go(func() { s.handle(closing, socket) })
		}
	})
	return func() {
		_ = listener.Close()
		startClosing()
		handlers.Wait()
	}
}

// handle serves one client, who has only a moment left once closing ends.
func (s server) handle(closing context.Context, socket *net.UnixConn) {
	defer func() { _ = socket.Close() }()
	stopWatching := context.AfterFunc(closing, func() { _ = socket.SetDeadline(time.Now().Add(lastReplyTimeout)) })
	defer stopWatching()

	conn := newConnection(socket)
	var req request
	if err := conn.in.Decode(&req); err != nil {
		return
	}
	last, err := s.answer(conn, req)
	_ = conn.out.Encode(finalReply(last, err)) // the client may have gone
}

// answer carries out a request, and returns its final reply.
func (s server) answer(conn connection, req request) (reply, error) {
	sv := s.sv
	switch req.Op {
	case opEvent:
		return reply{}, sv.report(req.Session, req.Event)
	case opFail:
		return reply{}, sv.fail(req.Text)
	case opPeek:
		return reply{Text: s.peek()}, nil
	case opScrollback:
		return reply{Text: s.scrollback()}, nil
	case opMirror:
		return reply{Text: s.mirror(conn)}, nil
	case opSend:
		return reply{}, s.send(conn, req)
	case opEnqueue:
		return reply{}, sv.inbox.enqueue(req.Message, nil)
	case opOffer:
		delivered, err := sv.inbox.offer(req.Message)
		return reply{Done: delivered}, err
	case opEnvironment:
		return s.environment(req.Session)
	case opEnterColumn:
		entered, err := sv.claim.place.EnterColumn(req.Limits)
		return reply{Done: entered}, err
	case opRelabelMode:
		return reply{}, sv.relabelMode(schema.PermissionMode(req.Text))
	case opCancelRetry:
		return reply{Done: sv.retrier.cancelForPerson()}, nil
	case opAnswer:
		attempt := answering{sv: sv, prompt: req.Prompt, permit: req.Permit}
		return reply{}, attempt.run(clientGone(conn))
	case opYield:
		sv.yielder.yield(req.Text)
		return reply{}, nil
	case opWatch:
		return s.watch(conn)
	case opStop:
		return s.stop(conn, req)
	case opAttach:
		return reply{}, s.attach(conn, req)
	}
	return reply{}, schema.Outdated.Errorf("",
		"this session runs an older kangentic, which cannot %s; pause and resume it", req.Op)
}

// clientGone returns a channel that closes when a client with nothing more to say has left.
func clientGone(conn connection) <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, conn.socket)
		close(gone)
	}()
	return gone
}

// send tells the client, once, why its message is held.
func (s server) send(conn connection, req request) error {
	var once sync.Once
	held := func(reason string) {
		once.Do(func() { _ = conn.out.Encode(reply{Text: reason}) })
	}
	err := s.sv.inbox.send(req.Text, req.When, held, clientGone(conn))
	if errors.Is(err, ErrNotLive) {
		<-s.sv.finished // so that the caller can start the next session
	}
	return err
}

func (s server) environment(asked schema.SessionID) (reply, error) {
	sv := s.sv
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.run == nil || asked != sv.state.ID {
		return reply{}, notLive(sv.spec.Task)
	}
	return reply{Environment: sv.run.cmd.Env}, nil
}

func (s server) peek() string {
	if run := s.sv.currentRun(); run != nil {
		return run.terminal.Snapshot().Text
	}
	return "The session is queued: " + s.sv.record().Reason + "."
}

func (s server) scrollback() string {
	run := s.sv.currentRun()
	if run == nil {
		return s.peek()
	}
	above, shown := run.terminal.Scrollback()
	return above + shown
}

// mirror streams the screen's text as it changes, and returns the last.
func (s server) mirror(conn connection) string {
	run := s.sv.currentRun()
	if run == nil {
		return s.peek()
	}
	viewer := run.terminal.Watch()
	defer viewer.Close()
	gone := clientGone(conn)
	for {
		_, more := viewer.Next(gone)
		text := run.terminal.Snapshot().Text
		if !more {
			return text
		}
		if err := conn.out.Encode(reply{Text: text}); err != nil {
			return text
		}
		time.Sleep(frameInterval)
	}
}

// watch streams the record's changes, and returns the last when the session has ended.
func (s server) watch(conn connection) (reply, error) {
	sv := s.sv
	changes := make(chan Record, 64)
	sv.mu.Lock()
	if sv.ending == nil {
		changes <- sv.state.Record
	}
	sv.watchers[changes] = true
	sv.mu.Unlock()
	defer func() {
		sv.mu.Lock()
		defer sv.mu.Unlock()
		delete(sv.watchers, changes)
	}()

	gone := clientGone(conn)
	for {
		select {
		case record := <-changes:
			if record.State.Live() {
				_ = conn.out.Encode(reply{Record: &record})
			}
		case <-sv.finished:
			if len(changes) == 0 {
				final := sv.record()
				return reply{Record: &final}, notLive(sv.spec.Task)
			}
		case <-gone:
			return reply{}, context.Canceled
		}
	}
}

func (s server) stop(conn connection, req request) (reply, error) {
	sv := s.sv
	if caller, err := proc.Peer(conn.socket); err == nil {
		sv.mu.Lock()
		sv.spared = append(sv.spared, caller)
		sv.mu.Unlock()
	}
	sv.end(ending{state: schema.SessionSuspended, reason: req.Text, cause: req.Cause, paused: req.Paused})
	<-sv.finished
	final := sv.record()
	if final.State != schema.SessionSuspended {
		return reply{Record: &final}, notLive(final.Task) // it ended by itself first
	}
	return reply{Record: &final}, nil
}

// attach streams the terminal's output to a client, and types the client's keys.
func (s server) attach(conn connection, first request) error {
	run := s.sv.currentRun()
	if run == nil {
		wait := schema.OpWait.On(s.sv.spec.Task).With("state", string(schema.SessionRunning))
		return schema.Conflict.Errorf("", "the session is queued: %s; %s returns when it starts",
			s.sv.record().Reason, wait)
	}
	s.sv.yielder.countAttached(1)
	defer s.sv.yielder.countAttached(-1)
	run.terminal.Resize(first.Cols, first.Rows)
	viewer := run.terminal.Watch()
	defer viewer.Close()

	left := make(chan struct{})
	go func() {
		defer close(left)
		s.readKeys(conn, run.terminal)
	}()
	for {
		output, more := viewer.Next(left)
		for piece := range slices.Chunk(output, maxPieceBytes) {
			if conn.out.Encode(reply{Output: piece}) != nil {
				return nil // the client has gone
			}
		}
		if !more {
			break
		}
	}
	select {
	case <-left:
	case <-s.sv.finished: // the caller will want the final record
	case <-time.After(lastReplyTimeout):
	}
	return nil
}

// readKeys passes an attached client's keys and sizes to the terminal, until the client leaves.
func (s server) readKeys(conn connection, term *terminal.Terminal) {
	// Keys are typed from a goroutine of their own, so that a detach is heard even if the agent has stopped reading.
	keys := make(chan []byte, 1024)
	defer close(keys)
	go func() {
		for next := range keys {
			_ = term.Type(next) // fails only when the output ends too
		}
	}()
	for {
		var next request
		if err := conn.in.Decode(&next); err != nil {
			return
		}
		term.Resize(next.Cols, next.Rows)
		if isTyping(next.Keys) {
			s.sv.retrier.cancelForPerson()
		}
		if len(next.Keys) > 0 {
			keys <- next.Keys
		}
	}
}

// isTyping tells keys from what a terminal sends when it gains the focus or the mouse moves.
func isTyping(keys []byte) bool {
	const (
		focusIn     = "\x1b[I"
		focusOut    = "\x1b[O"
		mousePrefix = "\x1b[<"
	)
	rest := strings.NewReplacer(focusIn, "", focusOut, "").Replace(string(keys))
	return rest != "" && !strings.HasPrefix(rest, mousePrefix)
}
