package session

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/selfcall"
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

// launch starts the agent, in the given conversation or else in a fresh one.
func (sv *supervisor) launch(resume Conversation) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	executable, err := selfcall.Program()
	if err != nil {
		return err
	}
	launch := sv.describeLaunch(executable, resume)
	command, err := sv.adapter.Prepare(launch)
	if err != nil {
		return err
	}
	if command.Warning != nil {
		log.Print(command.Warning)
	}
	// Record the run first: after a crash there must be no agent that a sweep cannot find.
	if err := sv.recordLaunch(launch, command); err != nil {
		return err
	}

	cmd := exec.Command(sv.spec.Agent.Path, command.Args...)
	cmd.Dir = sv.spec.Dir
	cmd.Env = agentEnvironment(sv.state, command.Env)
	term, err := terminal.Start(cmd, sv.requestReview)
	if err != nil {
		return schema.Errorf("start %s: %w; check it with %s", sv.caps.DisplayName, err, schema.OpDoctor.Action())
	}
	isFirstRun := sv.run == nil
	if timeout := sv.spec.Timeout; isFirstRun && timeout > 0 {
		time.AfterFunc(timeout, func() { sv.end(failure(fmt.Sprintf("it timed out after %s", timeout))) })
	}
	run := &agentRun{cmd: cmd, terminal: term, resumed: launch.Resume != "", exited: make(chan struct{})}
	sv.run = run
	go func() {
		_ = cmd.Wait() // the status is in ProcessState
		close(run.exited)
	}()
	if promptStateOf(launch, command) == promptToType {
		sv.inbox.postPrompt(launch.Prompt)
	}
	sv.broadcast()
	return nil
}

// describeLaunch needs the lock held.
func (sv *supervisor) describeLaunch(executable string, resume Conversation) adapters.Launch {
	spec := sv.spec
	session := selfcall.Session{Dir: string(sv.files), Task: sv.state.Task, ID: sv.state.ID}
	commandLine := func(call selfcall.Call) []string { return append([]string{executable}, call.Args()...) }
	launch := adapters.Launch{
		Dir:          spec.Dir,
		GitDirs:      spec.GitDirs,
		StateDir:     sv.files.sessionDir(session.Task, session.ID),
		Hook:         commandLine(selfcall.Hook{Session: session, Rest: []string{string(sv.state.Agent)}}),
		Permission:   spec.Permission,
		Access:       spec.Access,
		Model:        spec.Model,
		Effort:       spec.Effort,
		ApprovePlans: spec.ApprovePlans,
	}
	if spec.Tools {
		launch.Tools = commandLine(selfcall.Tools{Session: session})
	}
	if sv.caps.Resume && resume != "" {
		launch.Resume = resume
	} else {
		launch.Prompt = schema.Printable(spec.Prompt)
	}
	return launch
}

func promptStateOf(launch adapters.Launch, command adapters.Command) promptState {
	switch {
	case launch.Prompt == "":
		return noPrompt
	case command.TypePrompt:
		return promptToType
	}
	return promptInArguments
}

// recordLaunch, with the lock held, begins to track a new run and saves its record.
func (sv *supervisor) recordLaunch(launch adapters.Launch, command adapters.Command) error {
	state := &sv.state
	hooks := sv.caps.Hooks
	prompt := promptStateOf(launch, command)
	reportedBefore := !hooks && state.Turns > 0
	sv.tracker = newTracker(hooks, prompt, reportedBefore, time.Now())
	sv.tracker.releases = sv.caps.Release != ""
	sv.tracker.midTurn = sv.caps.MidTurn
	sv.tracker.greeting = !hooks && state.Command != nil
	if sv.tracker.greeting {
		sv.tracker.turn = ""
	}

	if launch.Resume == "" {
		state.Conversation = ""
		state.HistoryFile = ""
	}
	state.Conversation = cmp.Or(command.Conversation, state.Conversation)
	state.HistoryFile = cmp.Or(command.HistoryFile, state.HistoryFile)
	sv.knowledge.follow(state.Record, sv.requestReview)
	sv.knowledge.noteAuthor(message{text: launch.Prompt, origin: taskPrompt})
	if !hooks && prompt == promptInArguments {
		sv.knowledge.read()
		sv.knowledge.notePrompt(message{}, true)
	}

	state.State = sv.tracker.state
	state.Reason = ""
	state.Cause = ""
	state.UpdatedAt = now()
	state.Since = state.UpdatedAt
	sv.fillTurn(&state.Record, state.Record)
	state.Command = append([]string{sv.spec.Agent.Path}, command.Display...)
	return sv.commit(state.Record)
}

// lostConversation reports whether the agent, which has exited, did so only
// because it could not find what it was to resume. Then it is started afresh.
func (sv *supervisor) lostConversation(screen string) bool {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil || !sv.run.resumed || sv.run.cmd.ProcessState.Success() || sv.inbox.submissions > 0 {
		return false
	}
	if sv.caps.LostConversation != "" && strings.Contains(screen, sv.caps.LostConversation) {
		return true
	}
	if sv.state.HistoryFile == "" {
		return false
	}
	_, err := os.Stat(sv.state.HistoryFile)
	return errors.Is(err, os.ErrNotExist)
}
