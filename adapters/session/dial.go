package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"syscall"
	"time"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// dialer reaches the supervisors of a store.
type dialer struct {
	files folder
	locks locks
}

// call sends one request to a task's supervisor: see client.call.
func (d dialer) call(ctx context.Context, task schema.TaskID, req request, progress func(reply) bool) (reply, error) {
	c, err := d.dial(ctx, task)
	if err != nil {
		return reply{}, err
	}
	defer c.close()
	return c.call(ctx, req, progress)
}

// dial connects to a task's supervisor. It fails with ErrNotLive if there is none.
func (d dialer) dial(ctx context.Context, task schema.TaskID) (*client, error) {
	state, _, err := d.files.latest(task)
	if err != nil {
		return nil, err
	}
	status, err := d.locks.probe(task)
	if err != nil {
		return nil, err
	}
	if status != supervised {
		return nil, notLive(task)
	}
	c, err := d.connect(ctx, task, state)
	if nobodyListens(err) {
		return d.dialAfterStart(ctx, task)
	}
	return c, err
}

// dialAfterStart is for a supervisor that is starting or ending.
// One that is starting listens before it gives up the start lock.
func (d dialer) dialAfterStart(ctx context.Context, task schema.TaskID) (*client, error) {
	startLock, err := d.locks.lockStart(task)
	if err != nil {
		return nil, err
	}
	defer func() { _ = startLock.Close() }()
	state, _, err := d.files.latest(task)
	if err != nil {
		return nil, err
	}
	c, err := d.connect(ctx, task, state)
	if nobodyListens(err) {
		if status, _ := d.locks.probe(task); status != supervised || !state.State.Live() {
			return nil, notLive(task)
		}
	}
	return c, err
}

func (d dialer) connect(ctx context.Context, task schema.TaskID, state saved) (*client, error) {
	if state.Socket == "" {
		return nil, unreachable(task, fs.ErrNotExist)
	}
	path := state.Socket
	if own := d.files.socket(state.Task); proc.Inode(own) != 0 && len(own) <= maxSocketPath {
		path = own // the same, unless the repository has been moved
	}
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, unreachable(task, err)
	}
	return &client{conn: newConnection(socket.(*net.UnixConn)), state: state}, nil
}

func unreachable(task schema.TaskID, err error) error {
	return fmt.Errorf("reach the session of task %s: %w", task, err)
}

func nobodyListens(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

// client is a connection to a task's supervisor.
type client struct {
	conn  connection
	state saved // when it connected
}

func (c *client) close() { _ = c.conn.socket.Close() }

// finishSending tells the supervisor that the client gives up, and leaves it a while to answer.
func (c *client) finishSending(timeout time.Duration) {
	_ = c.conn.socket.CloseWrite()
	_ = c.conn.socket.SetDeadline(time.Now().Add(timeout))
}

// call sends a request and returns the final reply. The replies before it go to
// progress, which may be nil, and returns false to stop listening.
func (c *client) call(ctx context.Context, req request, progress func(reply) bool) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	stopWatchingContext := context.AfterFunc(ctx, c.close)
	defer stopWatchingContext()

	if err := c.conn.out.Encode(req); err != nil {
		return reply{}, unlessCanceled(ctx, notLive(c.state.Task))
	}
	last, err := c.listen(progress)
	if err != nil && !last.Final {
		return last, unlessCanceled(ctx, err)
	}
	return last, err
}

// listen reads replies as call does. A connection that ends early gives ErrNotLive.
func (c *client) listen(progress func(reply) bool) (reply, error) {
	for {
		next, err := readReply(c.conn.in)
		if err != nil {
			return reply{}, notLive(c.state.Task)
		}
		if next.Final {
			return next, next.err()
		}
		if progress != nil && !progress(next) {
			return next, next.err()
		}
	}
}

// unlessCanceled returns err, or the error of ctx if that has ended and so explains it.
func unlessCanceled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
