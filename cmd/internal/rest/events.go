package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"sync"
	"time"

	"kangentic/hooks"
	"kangentic/schema"
)

const eventStreamType = "text/event-stream"

// keepAliveTime is under the five minutes after which Node's fetch gives up on a silent body.
const keepAliveTime = time.Minute

// events has a field for each kind of event, of the type of its data.
type events struct {
	Ready   struct{}            `json:"ready,omitzero" jsonschema:"The first event. Every later change will be reported."`
	Task    hooks.Task          `json:"task,omitzero" jsonschema:"A task is new or has changed, if only by a comment."`
	Removed removal             `json:"removed,omitzero" jsonschema:"A task has left the board."`
	Session hooks.SessionChange `json:"session,omitzero" jsonschema:"A session of this clone has changed."`
	Layout  hooks.LayoutChange  `json:"layout,omitzero" jsonschema:"The layout in force has changed, or its files have."`
}

type removal struct {
	ID schema.TaskID `json:"id"`
}

func eventRoute() route {
	rt := newRoute[struct{}]("GET /api/events", "streamEvents", "Follow the board, as server-sent events.")
	rt.answers = []answer{{
		status:      http.StatusOK,
		description: "Each key of the schema is an event's name, and describes its data.",
		body:        reflect.TypeFor[events](),
	}}
	rt.serve = func(x *exchange) {
		if _, err := rt.input.read(x.r, new(struct{})); err != nil {
			x.fail(problemOf(err, nil), nil)
			return
		}
		streamEvents(x)
	}
	return rt
}

// streamEvents gives each client its own watch, so that a slow one delays nobody and nothing piles up for it.
func streamEvents(x *exchange) {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(x.r.Context())
	defer cancel()

	var out *stream
	begin := func() error {
		x.w.Header().Set("Content-Type", eventStreamType)
		out = &stream{w: x.w, control: http.NewResponseController(x.w)}
		background.Go(func() { out.keepAlive(ctx) })
		background.Go(func() { out.cutOff(ctx) })
		err := out.send(appendEvent(nil, "ready", struct{}{}))
		if x.r.Method == http.MethodHead {
			cancel()
		}
		return err
	}
	options := hooks.Options{Dir: x.options.Board.Dir, Notify: x.options.Warn}
	err := hooks.Watch(ctx, options, func(_ *hooks.Project, changes hooks.Changes) error {
		if out == nil {
			return begin()
		}
		return out.send(encodeChanges(changes))
	})
	// Once the stream has begun, an error means that the client has left.
	if err != nil && out == nil {
		x.fail(cannotOpen(err), nil)
	}
}

// encodeChanges puts the layout first, since a task may be in a new column.
func encodeChanges(changes hooks.Changes) []byte {
	var text []byte
	if changes.Layout != nil {
		text = appendEvent(text, "layout", changes.Layout)
	}
	for _, task := range changes.Tasks {
		text = appendEvent(text, "task", task)
	}
	for _, change := range changes.Sessions {
		text = appendEvent(text, "session", change)
	}
	for _, id := range changes.Removed {
		text = appendEvent(text, "removed", removal{ID: id})
	}
	return text
}

func appendEvent(text []byte, name string, data any) []byte {
	return fmt.Appendf(text, "event: %s\ndata: %s\n\n", name, must(json.Marshal(data)))
}

type stream struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	control *http.ResponseController
}

func (s *stream) send(text []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.w.Write(text); err != nil {
		return err
	}
	return s.control.Flush()
}

func (s *stream) keepAlive(ctx context.Context) {
	for {
		select {
		case <-time.After(keepAliveTime):
			_ = s.send([]byte(":\n\n")) // a failed write ends ctx
		case <-ctx.Done():
			return
		}
	}
}

// cutOff keeps a client that has stopped reading from holding up the server's end.
func (s *stream) cutOff(ctx context.Context) {
	<-ctx.Done()
	_ = s.control.SetWriteDeadline(time.Now().Add(time.Second)) // it fails only if the connection has gone
}
