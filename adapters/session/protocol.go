package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// A connection carries lines of JSON: one request, then replies until the
// final one. An attached client also goes on sending keys and sizes.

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
	Keys    []byte           `json:"keys,omitempty"`
	Cols    int              `json:"cols,omitempty"`
	Rows    int              `json:"rows,omitempty"`
}

type reply struct {
	Final  bool    `json:"final,omitempty"`
	Error  string  `json:"error,omitempty"`
	Cause  string  `json:"cause,omitempty"` // the sentinel that Error wraps
	Record *Record `json:"record,omitempty"`
	Text   string  `json:"text,omitempty"`
	Done   bool    `json:"done,omitempty"`
	Output []byte  `json:"output,omitempty"`

	Environment []string `json:"environment,omitempty"`
}

// finalReply carries err across the socket in a way that errors.Is survives.
func finalReply(last reply, err error) reply {
	last.Final = true
	if err != nil {
		last.Error = err.Error()
	}
	for _, sentinel := range []error{ErrLive, ErrNotLive, ErrFull, errWithdrawn} {
		if errors.Is(err, sentinel) {
			last.Cause = sentinel.Error()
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

type remoteError struct{ text, cause string }

func (e remoteError) Error() string        { return e.text }
func (e remoteError) Is(target error) bool { return target.Error() == e.cause }

func (r reply) err() error {
	if r.Error == "" {
		return nil
	}
	return remoteError{r.Error, r.Cause}
}

func notLive(task schema.TaskID) error { return fmt.Errorf("task %s: %w", task, ErrNotLive) }

// link is either end of a connection.
type link struct {
	*net.UnixConn
	in  *json.Decoder
	out *json.Encoder
}

func newLink(conn *net.UnixConn) link {
	return link{conn, json.NewDecoder(conn), json.NewEncoder(conn)}
}

// client is a connection to a task's supervisor.
type client struct {
	link
	state saved // when it connected
}

func (s *Store) dial(ctx context.Context, task schema.TaskID) (*client, error) {
	state, _, err := s.latest(task)
	if err != nil {
		return nil, err
	}
	if status, err := s.probe(task); err != nil {
		return nil, err
	} else if status != supervised {
		return nil, notLive(task)
	}
	conn, err := s.connect(ctx, state)
	if refused(err) {
		// It is starting or ending. One that is starting listens before it leaves the gate.
		gate, gateErr := s.enterGate(task)
		if gateErr != nil {
			return nil, gateErr
		}
		defer func() { _ = gate.Close() }()
		if state, _, err = s.latest(task); err != nil {
			return nil, err
		}
		if conn, err = s.connect(ctx, state); refused(err) {
			if status, _ := s.probe(task); status != supervised || !state.State.Live() {
				return nil, notLive(task)
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reach the session of task %s: %w", task, err)
	}
	return &client{newLink(conn), state}, nil
}

func (s *Store) connect(ctx context.Context, state saved) (*net.UnixConn, error) {
	if state.Socket == "" {
		return nil, fs.ErrNotExist
	}
	path := state.Socket
	if own := s.taskPath(state.Task, "socket"); proc.Inode(own) != 0 && len(own) <= maxSocketPath {
		path = own // the same, unless the repository has been moved
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

func refused(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

// call sends a request and returns the final reply. The replies before it go to
// progress, which returns false to stop listening.
func (c *client) call(ctx context.Context, req request, progress func(reply) bool) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	if c.out.Encode(req) != nil {
		return reply{}, cmp.Or(ctx.Err(), notLive(c.state.Task))
	}
	last, err := c.listen(progress)
	if !last.Final && err != nil {
		err = cmp.Or(ctx.Err(), err)
	}
	return last, err
}

func (c *client) listen(progress func(reply) bool) (reply, error) {
	for {
		next, err := readReply(c.in)
		if err != nil {
			return reply{}, notLive(c.state.Task)
		}
		if next.Final || progress != nil && !progress(next) {
			return next, next.err()
		}
	}
}

func (s *Store) call(ctx context.Context, task schema.TaskID, req request, progress func(reply) bool) (reply, error) {
	c, err := s.dial(ctx, task)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = c.Close() }()
	return c.call(ctx, req, progress)
}

const (
	maxSocketPath   = 103 // macOS's limit, and Linux's less four
	socketDirPrefix = "kangentic-session-"
)

// listen opens a socket in a folder that only this user can enter: the task's
// own, or a temporary one if that path is too long or its file system has no sockets.
func (s *Store) listen(task schema.TaskID) (*net.UnixListener, error) {
	path := s.taskPath(task, "socket")
	_ = os.Remove(path)
	listener, err := listenAt(path)
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		if err == nil {
			break
		}
		var dir string
		if dir, err = os.MkdirTemp(parent, socketDirPrefix); err == nil {
			if listener, err = listenAt(filepath.Join(dir, "socket")); err != nil {
				_ = os.Remove(dir)
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the session's socket: %w; set TMPDIR to a short, writable path", err)
	}
	return listener, nil
}

func listenAt(path string) (*net.UnixListener, error) {
	if len(path) > maxSocketPath {
		return nil, fmt.Errorf("%s is too long a path", path)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // by then the path may be the next supervisor's
	if err := os.Chmod(path, privateFile); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func removeSocket(path string) {
	_ = os.Remove(path)
	if dir := filepath.Dir(path); strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
		_ = os.Remove(dir)
	}
}
