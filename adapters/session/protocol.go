package session

import (
	"encoding/json"
	"errors"
	"net"

	"kangentic/adapters"
	"kangentic/schema"
)

// A connection carries lines of JSON: one request, then replies until the final one. An attached client also goes on
// sending keys and sizes. The other end may be an older or a newer build, so keys and values are only ever added.
type connection struct {
	socket *net.UnixConn
	in     *json.Decoder
	out    *json.Encoder
}

func newConnection(socket *net.UnixConn) connection {
	return connection{socket: socket, in: json.NewDecoder(socket), out: json.NewEncoder(socket)}
}

// operation is what a request asks for. A supervisor that does not know one says that it "cannot" followed by its name.
type operation string

const (
	opEvent  operation = "event"
	opFail   operation = "fail"
	opSend   operation = "send"
	opPeek   operation = "peek"
	opMirror operation = "mirror"
	opWatch  operation = "watch"
	opStop   operation = "stop"
	opAttach operation = "attach"

	opEnqueue     operation = "enqueue"
	opEnterColumn operation = "enter a column"
	opCancelRetry operation = "cancel a retry"
	opOffer       operation = "take an offer"
	opEnvironment operation = "share its environment"
	opScrollback  operation = "show its scrollback"
	opRelabelMode operation = "relabel its mode"
	opAnswer      operation = "answer a prompt"
	opYield       operation = "give up its place"
)

type request struct {
	Op      operation        `json:"op,omitempty"`
	Session schema.SessionID `json:"session,omitempty"` // set by hooks, which may outlive theirs
	Event   adapters.Event   `json:"event,omitzero"`
	Text    string           `json:"text,omitempty"`
	When    Timing           `json:"when,omitempty"`
	Message Message          `json:"message,omitzero"`
	Limits  Limits           `json:"limits,omitzero"`
	Paused  bool             `json:"paused,omitempty"`
	Cause   Cause            `json:"cause,omitempty"`
	Prompt  schema.PromptID  `json:"prompt,omitempty"`
	Permit  schema.Permit    `json:"permit,omitempty"`
	Keys    []byte           `json:"keys,omitempty"`
	Cols    int              `json:"cols,omitempty"`
	Rows    int              `json:"rows,omitempty"`
}

type reply struct {
	Final       bool     `json:"final,omitempty"`
	Record      *Record  `json:"record,omitempty"`
	Text        string   `json:"text,omitempty"`
	Done        bool     `json:"done,omitempty"`
	Output      []byte   `json:"output,omitempty"`
	Environment []string `json:"environment,omitempty"`

	// A final reply may hold an error. An older supervisor gives no Kind and no Next.
	Error    string            `json:"error,omitempty"`
	Sentinel sentinelCode      `json:"cause,omitempty"`
	Kind     schema.NoticeKind `json:"kind,omitempty"`
	Next     []schema.Action   `json:"next,omitempty"`
}

// sentinelCode names, in a reply, the sentinel that its error wraps.
type sentinelCode string

// sentinels holds the errors that errors.Is finds on the far side of a connection.
// The codes read like messages, but other builds know them, so they must not be reworded.
var sentinels = []struct {
	code sentinelCode
	err  error
}{
	{"a session is already running", ErrLive},
	{"no session is running", ErrNotLive},
	{"no more sessions may run", ErrFull},
	{"the message was not sent", errWithdrawn},
}

// finalReply makes last the final reply, and puts err in it.
func finalReply(last reply, err error) reply {
	last.Final = true
	if err == nil {
		return last
	}
	last.Error = err.Error()
	last.Next = schema.ActionsOf(err)
	// Only a refusal's kind is sent. Whatever else goes wrong in a supervisor, such as an agent's
	// program that does not start, is a conflict to the caller and no failure of its own system.
	if refusal, ok := errors.AsType[*schema.Refusal](err); ok {
		last.Kind = refusal.Fault.Kind()
	}
	for _, sentinel := range sentinels {
		if errors.Is(err, sentinel.err) {
			last.Sentinel = sentinel.code
		}
	}
	return last
}

func readReply(in *json.Decoder) (reply, error) {
	var next reply
	if err := in.Decode(&next); err != nil {
		return reply{}, err
	}
	if next.Record != nil {
		next.Record.upgrade()
	}
	return next, nil
}

// err returns the error that finalReply put in the reply, if any.
func (r reply) err() error {
	if r.Error == "" {
		return nil
	}
	remote := &remoteError{text: r.Error, kind: r.Kind, next: r.Next}
	if remote.kind == "" {
		remote.kind = schema.ErrorConflict
	}
	for _, sentinel := range sentinels {
		if sentinel.code == r.Sentinel {
			remote.sentinel = sentinel.err
		}
	}
	return remote
}

// remoteError is an error that arose in a supervisor.
type remoteError struct {
	text     string
	kind     schema.NoticeKind
	next     []schema.Action
	sentinel error
}

func (e *remoteError) Error() string           { return e.text }
func (e *remoteError) Unwrap() error           { return e.sentinel }
func (e *remoteError) Kind() schema.NoticeKind { return e.kind }
func (e *remoteError) Next() []schema.Action   { return e.next }
