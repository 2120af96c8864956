package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/adapters/session/internal/queue"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

// agentRun is one process of an agent. A supervisor has a second only if the
// first could not find its conversation.
type agentRun struct {
	cmd      *exec.Cmd
	terminal *terminal.Terminal
	resumed  bool
	exited   chan struct{}
}

// claim makes this process the task's supervisor and starts or queues the agent. If it
// fails, the store is as it was.
func (sv *supervisor) claim(ctx context.Context, id schema.SessionID) (err error) {
	store := sv.store
	task := sv.spec.Task
	if sv.adapter, err = sv.spec.Agent.Adapter(); err != nil {
		return err
	}
	sv.caps = sv.adapter.Capabilities()
	if info, err := os.Stat(sv.spec.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("start %s: its folder %s does not exist", sv.caps.DisplayName, sv.spec.Dir)
	}
	gate, err := store.enterGate(task)
	if err != nil {
		return err
	}
	defer func() { _ = gate.Close() }()
	previous, hadSession, err := store.vacate(ctx, task)
	if err != nil {
		return err
	}

	var undo []func()
	defer func() {
		for i := len(undo) - 1; i >= 0 && err != nil; i-- {
			undo[i]()
		}
	}()
	if !hadSession {
		undo = append(undo, func() {
			_ = os.Remove(gate.Path())
			_ = os.Remove(store.taskPath(task, ""))
		})
	}
	if sv.state, err = store.nextState(sv.spec, id, previous); err != nil {
		return err
	}
	sv.state.HistoryFormat = sv.caps.History
	var queued string
	if sv.place, queued, err = queue.Join(sv.spec.Limits, sv.state.Life, previous.Life); err != nil {
		return err
	}
	undo = append(undo, sv.place.Leave)
	sessionDir := store.sessionPath(task, id, "")
	if os.Mkdir(sessionDir, privateDir) == nil {
		undo = append(undo, func() { _ = os.RemoveAll(sessionDir) })
	}

	sv.lock = flock.New(store.livePath(task))
	if err := cmp.Or(os.MkdirAll(filepath.Dir(sv.lock.Path()), privateDir), sv.lock.Lock()); err != nil {
		return fmt.Errorf("lock the session: %w", err)
	}
	undo = append(undo, sv.release)
	if sv.listener, err = store.listen(task); err != nil {
		return err
	}
	sv.state.Socket = sv.listener.Addr().String()
	sv.state.Lock = proc.Inode(sv.lock.Path())
	if err := logTo(store.sessionPath(task, id, logName)); err != nil {
		return err
	}

	if hadSession && previous.ID != id {
		if err := save(store.archivePath(task, previous.ID), previous); err != nil {
			return err
		}
	}
	undo = append(undo, func() {
		if !hadSession {
			_ = os.Remove(store.latestPath(task))
		} else if err := save(store.latestPath(task), previous); err != nil {
			log.Print(err)
		}
	})
	if queued != "" {
		return sv.showQueued(queued)
	}
	if sv.spec.Process != nil {
		return sv.launchProcess(*sv.spec.Process)
	}
	return sv.launch(sv.state.Conversation)
}

// vacate, inside the gate, makes sure that the task has no supervisor, and returns its latest session.
func (s *Store) vacate(ctx context.Context, task schema.TaskID) (saved, bool, error) {
	status, probeErr := s.probe(task)
	state, _, err := s.latest(task)
	if err := cmp.Or(probeErr, err); err != nil {
		return saved{}, false, err
	}
	if status == supervised {
		if state.State.Live() {
			return saved{}, false, fmt.Errorf("task %s: %w; see it with `kangentic attach`, or stop it with `kangentic pause`", task, ErrLive)
		}
		if err := s.awaitRelease(ctx, task); err != nil {
			return saved{}, false, err
		}
	}
	if _, _, err := s.sweepInGate(task); err != nil {
		return saved{}, false, err
	}
	return s.latest(task)
}

// nextState is the record of a new run, with what a resumed session keeps from its earlier ones.
func (s *Store) nextState(spec Spec, id schema.SessionID, latest saved) (saved, error) {
	record := Record{
		ID: id, Task: spec.Task, Track: cmp.Or(spec.Track, schema.MainTrack), Branch: spec.Branch, Agent: spec.Agent.Name,
		Dir: spec.Dir, Permission: spec.Permission, Model: spec.Model, Effort: spec.Effort, ApprovePlans: spec.ApprovePlans,
		StartedAt: now(), Run: spec.Run,
	}
	earlier := latest
	if latest.ID != id {
		var err error
		if earlier, _, err = load(s.archivePath(spec.Task, id)); err != nil {
			return saved{}, err
		}
	}
	if earlier.Agent == record.Agent {
		record.Conversation = earlier.Conversation
		record.HistoryFile = earlier.HistoryFile
		record.LastMessage = earlier.LastMessage
		record.Turns = earlier.Turns
		record.StartedAt = earlier.StartedAt
		record.Recent = earlier.Recent
		record.ActiveModel = earlier.ActiveModel
		record.Command = earlier.Command
		record.Usage = earlier.Usage
		record.ContextPercent = earlier.ContextPercent
	}
	return saved{Record: record, Life: schema.RandomID(16), Queue: spec.Limits.Dir}, nil
}

func logTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, privateFile)
	if err == nil {
		err = errors.Join(proc.RedirectStderr(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("open the supervisor's log: %w", err)
	}
	return nil
}

// launch starts the agent, in the given conversation or else in a fresh one.
func (sv *supervisor) launch(resume Conversation) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	spec := sv.spec
	state := &sv.state
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	launch := adapters.Launch{
		Dir: spec.Dir, GitDirs: spec.GitDirs, StateDir: sv.store.sessionPath(state.Task, state.ID, ""),
		Hook:       []string{executable, "internal", "hook", sv.store.dir, string(state.Task), string(state.ID), string(state.Agent)},
		Permission: spec.Permission, Access: spec.Access, Model: spec.Model, Effort: spec.Effort, ApprovePlans: spec.ApprovePlans,
	}
	if spec.Tools {
		launch.Tools = []string{executable, "internal", "mcp", sv.store.dir, string(state.Task), string(state.ID)}
	}
	prompt := noPrompt
	if sv.caps.Resume && resume != "" {
		launch.Resume = resume
	} else if launch.Prompt = schema.Printable(spec.Prompt); launch.Prompt != "" {
		prompt = promptInArguments
	}
	command, err := sv.adapter.Prepare(launch)
	if err != nil {
		return err
	}
	if command.Warning != nil {
		log.Print(command.Warning)
	}
	if command.TypePrompt && launch.Prompt != "" {
		prompt = promptToType
	}

	// Record the run first: after a crash there must be no agent that a sweep cannot find.
	sv.tracker = newTracker(sv.caps.Hooks, prompt, !sv.caps.Hooks && state.Turns > 0, time.Now())
	sv.tracker.releases = sv.caps.Release != ""
	sv.tracker.midTurn = sv.caps.MidTurn
	sv.tracker.greeting = !sv.caps.Hooks && state.Command != nil
	if launch.Resume == "" {
		state.Conversation = ""
		state.HistoryFile = ""
	}
	state.Conversation = cmp.Or(command.Conversation, state.Conversation)
	state.HistoryFile = cmp.Or(command.HistoryFile, state.HistoryFile)
	sv.followHistory(state.Record)
	sv.knowledge.noteAuthor(message{text: launch.Prompt, origin: taskPrompt})
	if !sv.caps.Hooks && prompt == promptInArguments {
		sv.knowledge.read()
		sv.knowledge.notePrompt(message{}, true)
	}
	state.State = sv.tracker.state
	state.Reason = ""
	state.Cause = ""
	state.UpdatedAt = now()
	state.Command = append([]string{spec.Agent.Path}, command.Display...)
	if err := sv.commit(state.Record); err != nil {
		return err
	}
	run := &agentRun{cmd: exec.Command(spec.Agent.Path, command.Args...), resumed: launch.Resume != "", exited: make(chan struct{})}
	run.cmd.Dir = spec.Dir
	run.cmd.Env = agentEnvironment(*state, executable, command.Env)
	if run.terminal, err = terminal.Start(run.cmd, sv.poke); err != nil {
		return fmt.Errorf("start %s: %w; check it with `kangentic doctor`", sv.caps.DisplayName, err)
	}
	if sv.run == nil && spec.Timeout > 0 {
		time.AfterFunc(spec.Timeout, func() {
			sv.end(ending{state: schema.SessionFailed, reason: fmt.Sprintf("it timed out after %s", spec.Timeout)})
		})
	}
	sv.run = run
	go func() {
		_ = run.cmd.Wait() // the status is in ProcessState
		close(run.exited)
	}()
	if prompt == promptToType {
		sv.postPrompt(launch.Prompt)
	}
	sv.broadcast()
	return nil
}

// lostConversation reports whether the agent ended because it could not find what it was to resume.
func (sv *supervisor) lostConversation(screen string) bool {
	if !sv.run.resumed || sv.run.cmd.ProcessState.Success() || sv.submissions > 0 {
		return false
	}
	_, err := os.Stat(sv.state.HistoryFile)
	return sv.state.HistoryFile != "" && errors.Is(err, os.ErrNotExist) ||
		sv.caps.LostConversation != "" && strings.Contains(screen, sv.caps.LostConversation)
}
