package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// startTimeout leaves room to wait for an ending session and for an agent's locked configuration.
const startTimeout = time.Minute

// Start launches a supervisor, and returns once that has started the agent's
// process or is queued. Having begun, it finishes even if ctx ends, so that its result is the truth.
// It fails with ErrLive if the task has a running session, and with ErrFull if its Limits reject it.
func (s *Store) Start(ctx context.Context, spec Spec) (Record, error) {
	defer s.unreserve(spec.Task)
	for _, m := range spec.Messages {
		if err := checkMessage(m.Text); err != nil {
			return Record{}, err
		}
	}
	if err := cmp.Or(Supported(), checkTask(spec.Task), ctx.Err()); err != nil {
		return Record{}, err
	}
	id := cmp.Or(spec.Resume, schema.NewSessionID())
	if !id.Valid() {
		return Record{}, fmt.Errorf("%q is not a session id", id)
	}
	executable, exeErr := os.Executable()
	dir, dirErr := filepath.Abs(s.dir)
	workDir, workErr := filepath.Abs(spec.Dir)
	if err := cmp.Or(exeErr, dirErr, workErr, os.MkdirAll(s.dir, privateDir)); err != nil {
		return Record{}, fmt.Errorf("start a supervisor: %w", err)
	}
	spec.Dir = workDir

	cmd := exec.Command(executable, "internal", "supervise", dir, string(spec.Task), string(id))
	cmd.Dir = dir
	cmd.Env = cleanEnvironment()
	conn, err := proc.StartDetached(cmd)
	if err != nil {
		return Record{}, fmt.Errorf("start a supervisor: %w", err)
	}
	defer func() { _ = conn.Close() }()

	var answer reply
	_ = conn.SetDeadline(time.Now().Add(startTimeout))
	if err = json.NewEncoder(conn).Encode(spec); err == nil {
		answer, err = readReply(json.NewDecoder(conn))
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_, _, _ = s.sweepTask(spec.Task)
		return Record{}, fmt.Errorf("the supervisor did not answer (%w; %v); try again", err, cmd.ProcessState)
	}
	go func() { _ = cmd.Wait() }() // a long-lived caller must not collect zombies
	if answer.Record == nil {
		return Record{}, answer.err()
	}
	return *answer.Record, nil
}
