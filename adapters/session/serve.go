package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"time"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

const acceptRetry = 100 * time.Millisecond

// serve answers clients until the returned function is called, which gives
// them a moment to take their last replies.
func (sv *supervisor) serve() (stop func()) {
	closing, startClosing := context.WithCancel(context.Background())
	var handlers sync.WaitGroup
	handlers.Go(func() {
		for {
			conn, err := sv.listener.AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				log.Print(err)
				time.Sleep(acceptRetry)
				continue
			}
			handlers.Go(func() {
				defer func() { _ = conn.Close() }()
				defer context.AfterFunc(closing, func() { _ = conn.SetDeadline(time.Now().Add(farewellTimeout)) })()
				sv.handle(newLink(conn))
			})
		}
	})
	return func() {
		_ = sv.listener.Close()
		startClosing()
		handlers.Wait()
	}
}

func (sv *supervisor) handle(l link) {
	var req request
	if l.in.Decode(&req) != nil {
		return
	}
	var last reply
	var err error
	switch req.Op {
	case opEvent:
		err = sv.report(req.Session, req.Event)
	case opFail:
		err = sv.fail(req.Text)
	case opPeek:
		last.Text = sv.peek()
	case opMirror:
		last.Text = sv.mirror(l)
	case opSend:
		err = sv.send(l, req)
	case opEnqueue:
		err = sv.enqueue(req.Message, func(bool) {})
	case opOffer:
		last.Done, err = sv.offer(req.Message)
	case opEnvironment:
		last.Environment, err = sv.environment(req.Session)
	case opEnterColumn:
		last.Done, err = sv.place.EnterColumn(req.Limits)
	case opCancelRetry:
		last.Done = sv.dropRetry()
	case opWatch:
		last.Record, err = sv.watch(l)
	case opStop:
		last.Record, err = sv.stop(l, req)
	case opAttach:
		err = sv.attach(l, req)
	default:
		err = fmt.Errorf("this session runs an older kangentic, which cannot %s; pause and resume it", req.Op)
	}
	_ = l.out.Encode(finalReply(last, err)) // the client may have gone
}

// hangUp returns a channel that closes when a client with nothing more to say has left.
func hangUp(l link) <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, l)
		close(gone)
	}()
	return gone
}

// fail shows the failure at once; the processes end a moment later.
func (sv *supervisor) fail(reason string) error {
	if !sv.end(ending{state: schema.SessionFailed, reason: cmp.Or(reason, "the agent reported a failure")}) {
		return notLive(sv.spec.Task)
	}
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if !sv.state.State.Live() {
		return nil // the final record got there first
	}
	state := sv.state
	state.State = sv.ending.state
	state.Reason = sv.ending.reason
	state.Cause = sv.ending.cause
	state.UpdatedAt = now()
	return save(sv.here.latestPath(state.Task), state)
}

func (sv *supervisor) peek() string {
	if run := sv.current(); run != nil {
		return run.terminal.Snapshot().Text
	}
	return "The session is queued: " + sv.record().Reason + "."
}

// mirror streams the screen's text as it changes, and returns the last.
func (sv *supervisor) mirror(l link) string {
	const betweenFrames = 50 * time.Millisecond
	run := sv.current()
	if run == nil {
		return sv.peek()
	}
	viewer := run.terminal.Watch()
	gone := hangUp(l)
	defer viewer.Close()
	for {
		_, more := viewer.Next(gone)
		text := run.terminal.Snapshot().Text
		if !more || l.out.Encode(reply{Text: text}) != nil {
			return text
		}
		time.Sleep(betweenFrames)
	}
}

// watch streams the record's changes, and returns the last when the session has ended.
func (sv *supervisor) watch(l link) (*Record, error) {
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

	for gone := hangUp(l); ; {
		select {
		case record := <-changes:
			if record.State.Live() {
				_ = l.out.Encode(reply{Record: &record})
			}
		case <-sv.finished:
			if len(changes) == 0 {
				return new(sv.record()), notLive(sv.spec.Task)
			}
		case <-gone:
			return nil, context.Canceled
		}
	}
}

func (sv *supervisor) stop(l link, req request) (*Record, error) {
	if caller, err := proc.Peer(l.UnixConn); err == nil {
		sv.mu.Lock()
		sv.spared = append(sv.spared, caller)
		sv.mu.Unlock()
	}
	sv.end(ending{state: schema.SessionSuspended, reason: req.Text, cause: req.Cause, paused: req.Paused})
	<-sv.finished
	record := sv.record()
	if record.State != schema.SessionSuspended {
		return &record, notLive(record.Task) // it ended by itself first
	}
	return &record, nil
}

func (sv *supervisor) attach(l link, first request) error {
	run := sv.current()
	if run == nil {
		return fmt.Errorf("the session is queued: %s; `kangentic wait %s --state running` returns when it starts", sv.record().Reason, sv.spec.Task)
	}
	terminal := run.terminal
	terminal.Resize(first.Cols, first.Rows)
	viewer := terminal.Watch()
	defer viewer.Close()

	// Keys are typed from a goroutine of their own, so that a detach is heard even if the agent has stopped reading.
	left := make(chan struct{})
	keys := make(chan []byte, 1024)
	go func() {
		for next := range keys {
			_ = terminal.Type(next) // fails only when the output ends too
		}
	}()
	go func() {
		defer close(left)
		defer close(keys)
		for {
			var next request
			if l.in.Decode(&next) != nil {
				return
			}
			terminal.Resize(next.Cols, next.Rows)
			if isTyping(next.Keys) {
				sv.dropRetry()
			}
			if len(next.Keys) > 0 {
				keys <- next.Keys
			}
		}
	}()
	for more := true; more; {
		var output []byte
		output, more = viewer.Next(left)
		if l.out.Encode(reply{Output: output}) != nil {
			return nil
		}
	}
	select {
	case <-left:
	case <-sv.finished: // the caller will want the final record
	case <-time.After(farewellTimeout):
	}
	return nil
}
