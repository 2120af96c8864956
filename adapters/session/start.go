package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
	"kangentic/worktrees/shell"
)

// startTimeout leaves room to wait for an ending session and for an agent's locked configuration.
const startTimeout = time.Minute

// Start launches a supervisor, and returns once that has started the agent's
// process or is queued. Having begun, it finishes even if ctx ends, so that its result is the truth.
// It fails with ErrLive if the task has a running session, and with ErrFull if its Limits reject it.
func (s *Store) Start(ctx context.Context, spec Spec) (Record, error) {
	defer s.reservations.drop(spec.Task)
	if err := spec.check(); err != nil {
		return Record{}, err
	}
	if err := ctx.Err(); err != nil {
		return Record{}, err
	}
	workDir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return Record{}, fmt.Errorf("start a supervisor: %w", err)
	}
	spec.Dir = workDir

	cmd, conn, err := startSupervisor(s.files, spec, cmp.Or(spec.Resume, schema.NewSessionID()))
	if err != nil {
		return Record{}, fmt.Errorf("start a supervisor: %w", err)
	}
	defer func() { _ = conn.Close() }()

	answer, err := sendSpec(conn, spec)
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_, _, _ = s.locks.sweep(spec.Task)
		return Record{}, schema.Failed.Errorf("", "the supervisor did not answer (%w; %v); try again", err, cmd.ProcessState)
	}
	go func() { _ = cmd.Wait() }() // a long-lived caller must not collect zombies
	if answer.Record == nil {
		return Record{}, answer.err()
	}
	return *answer.Record, nil
}

func (spec Spec) check() error {
	for _, m := range spec.Messages {
		if err := checkMessage(m.Text); err != nil {
			return err
		}
	}
	if err := Supported(); err != nil {
		return err
	}
	if err := checkTask(spec.Task); err != nil {
		return err
	}
	if spec.Resume != "" && !spec.Resume.Valid() {
		return schema.Invalid.Errorf("", "%q is not a session id", spec.Resume)
	}
	return nil
}

// startSupervisor returns the new process, and a connection to its standard input.
func startSupervisor(files folder, spec Spec, id schema.SessionID) (*exec.Cmd, net.Conn, error) {
	executable, err := selfcall.Program()
	if err != nil {
		return nil, nil, err
	}
	dir, err := filepath.Abs(string(files))
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(string(files), privateDir); err != nil {
		return nil, nil, err
	}
	call := selfcall.Supervise{Session: selfcall.Session{Dir: dir, Task: spec.Task, ID: id}}
	cmd := exec.Command(executable, call.Args()...)
	cmd.Dir = dir
	cmd.Env = cleanEnvironment()
	if spec.Process != nil {
		// The supervisor looks the command up in its own PATH.
		cmd.Env = shell.Environ(spec.Dir, cmd.Env)
	}
	conn, err := proc.StartDetached(cmd)
	return cmd, conn, err
}

func sendSpec(conn net.Conn, spec Spec) (reply, error) {
	_ = conn.SetDeadline(time.Now().Add(startTimeout))
	if err := json.NewEncoder(conn).Encode(spec); err != nil {
		return reply{}, err
	}
	return readReply(json.NewDecoder(conn))
}
