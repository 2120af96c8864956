package session

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

const (
	// failureGrace lets an agent that reported failure exit with its own status.
	failureGrace = time.Second
	// The heap is mostly one screen and garbage, so collecting early is cheap.
	gcPercent = 25
)

// Callbacks are how a supervisor tells the rest of the program about its session.
type Callbacks struct {
	// Changed is called when the session is queued or starts, when its Conversation becomes
	// known or changes, and when it is suspended or ends. Calls come one at a
	// time, in order. The last completes before Stop and Wait return, and
	// usually before Latest shows its record. It may be nil.
	Changed func(Record)
	// Happened is called for each happening, one at a time and in order. The last
	// completes before Stop and Wait return, so it must not call them: see Detach. It may be nil.
	Happened func(Happening)
	// InUse reports whether a move or an automation still works with an idle session, which then keeps its place.
	// It may be nil.
	InUse func(Record) bool
}

// A supervisor runs one session's agent, and keeps its record. Its other jobs have types of their own: a claim holds
// the task's locks and socket, a server answers clients, an inbox delivers messages, a retrier tries an overloaded
// model again, and a processRunner runs a plain command. One lock, mu, guards what changes in any of them.
type supervisor struct {
	// files is the store by its path at the start. It is what the agent is told.
	files folder
	// here is the store by way of the working directory, which follows a repository that is moved.
	here    folder
	spec    Spec
	adapter adapters.Adapter
	caps    adapters.Capabilities
	claim   *claim

	reviewWanted chan struct{} // there is something new to review
	stopping     chan struct{} // closed once ending is set
	finished     chan struct{} // closed once the live lock is released

	changes    callbackQueue[Record]
	happenings callbackQueue[Happening]

	mu         sync.Mutex
	state      saved
	run        *agentRun // nil while the session is queued
	ending     *ending
	spared     []int         // the processes that asked for the stop
	changed    chan struct{} // closed and replaced at every review and report
	tracker    tracker
	knowledge  knowledge
	prompts    prompts
	inbox      inbox
	retrier    retrier
	yielder    yielder
	watchers   watchers
	timeline   timeline
	staleTimer *time.Timer
}

func newSupervisor(store *Store, spec Spec, on Callbacks) *supervisor {
	const here = folder(".")
	sv := &supervisor{
		files:        store.files,
		here:         here,
		spec:         spec,
		claim:        &claim{files: store.files, here: here, locks: store.locks, task: spec.Task},
		reviewWanted: make(chan struct{}, 1),
		stopping:     make(chan struct{}),
		finished:     make(chan struct{}),
		changes:      callbackQueue[Record]{callback: on.Changed},
		happenings:   callbackQueue[Happening]{callback: on.Happened},
		changed:      make(chan struct{}),
		watchers:     watchers{},
		timeline:     timeline{files: here},
	}
	sv.inbox = inbox{sv: sv, seen: map[MessageID]bool{}, untaken: untakenOf(spec)}
	sv.retrier = retrier{sv: sv}
	sv.yielder = yielder{sv: sv, inUse: on.InUse}
	return sv
}

// Supervise is the whole life of the process that Start launches. It reads its
// Spec from standard input and returns when the session has ended.
func (s *Store) Supervise(ctx context.Context, task schema.TaskID, id schema.SessionID, on Callbacks) error {
	if err := Supported(); err != nil {
		return err
	}
	ctx, stopSignals := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stopSignals()
	proc.CloseInherited()
	debug.SetGCPercent(gcPercent)

	var spec Spec
	err := json.NewDecoder(os.Stdin).Decode(&spec)
	if err != nil || spec.Task != task || !task.Valid() || !id.Valid() {
		return schema.Errorf("a supervisor is not started by hand; use %s", schema.OpSpawn.On(task))
	}
	sv := newSupervisor(s, spec, on)
	proc.AdoptOrphans(sv.isAgent)

	if err := sv.start(ctx, id); err != nil {
		answerStarter(reply{}, err)
		return err
	}
	for _, m := range spec.Messages {
		_ = sv.inbox.enqueue(m, nil) // nothing can have ended the session yet
	}
	first := sv.record()
	sv.changes.add(first)
	answerStarter(reply{Record: &first}, nil)

	stopServing := server{sv: sv}.serve(sv.claim.listener)
	defer stopServing()

	final := sv.runToEnd(ctx)
	sv.changes.add(final)
	sv.changes.wait()
	sv.happenings.wait()
	return sv.finish(final)
}

// answerStarter replies to Start, whose connection is standard input.
// If the starter has gone, the session is on record all the same.
func answerStarter(answer reply, err error) {
	_ = json.NewEncoder(os.Stdin).Encode(finalReply(answer, err))
}

// start makes this process the task's supervisor and starts or queues the agent. If it fails, the store is as it was.
func (sv *supervisor) start(ctx context.Context, id schema.SessionID) error {
	adapter, err := sv.spec.Agent.Adapter()
	if err != nil {
		return err
	}
	sv.adapter = adapter
	sv.caps = adapter.Capabilities()
	sv.prompts.answerer, _ = adapter.(adapters.Answerer)
	if info, err := os.Stat(sv.spec.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("start %s: its folder %s does not exist", sv.caps.DisplayName, sv.spec.Dir)
	}
	return sv.claim.take(ctx, sv.spec, id, sv.startOrQueue)
}

// startOrQueue takes the session's first state, and the reason why it must wait for a slot, if it must.
func (sv *supervisor) startOrQueue(state saved, whyQueued string) error {
	sv.state = state
	sv.state.HistoryFormat = sv.caps.History
	sv.state.Account = sv.caps.AccountFor(state.Account, state.HistoryFile)
	if err := sv.state.Account.Adopt(); err != nil {
		return fmt.Errorf("use the session's folder of %s: %w", sv.caps.DisplayName, err)
	}
	switch {
	case whyQueued != "":
		return sv.showQueued(whyQueued)
	case sv.spec.Process != nil:
		return launchProcess(sv, *sv.spec.Process)
	}
	return sv.launch(state.Conversation)
}

func (sv *supervisor) record() Record {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return sv.state.Record
}

func (sv *supervisor) currentRun() *agentRun {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return sv.run
}

func (sv *supervisor) sparedPIDs() []int {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return slices.Clone(sv.spared)
}

func (sv *supervisor) isAgent(pid int) bool {
	run := sv.currentRun()
	return run != nil && run.cmd.Process.Pid == pid
}

// requestReview never blocks, and needs no lock.
func (sv *supervisor) requestReview() {
	select {
	case sv.reviewWanted <- struct{}{}:
	default:
	}
}

// runToEnd runs the agent until it and its descendants have ended, and returns the final record.
func (sv *supervisor) runToEnd(ctx context.Context) Record {
	if sv.currentRun() == nil && !sv.leaveQueue(ctx) {
		return sv.finalRecord(nil, "")
	}
	for {
		run := sv.currentRun()
		exited := sv.follow(ctx, run)
		if err := processTree(sv.state.StartID, os.Getpid(), sv.sparedPIDs).End(); err != nil {
			log.Print(err)
		}
		run.terminal.Close()
		screen := run.terminal.Snapshot().Text

		if ctx.Err() != nil {
			// A shutdown signals every process at once, so the agent may have gone first.
			exited = exited && !sv.end(interruption(reasonSignalled))
		}
		if !exited {
			return sv.finalRecord(nil, screen)
		}
		if !sv.lostConversation(screen) {
			return sv.finalRecord(run.cmd.ProcessState, screen)
		}
		if err := sv.startOver(); err != nil {
			sv.end(failure(err.Error()))
			return sv.finalRecord(run.cmd.ProcessState, screen)
		}
	}
}

// follow reviews the terminal until the agent exits or has to be stopped. At rest it has no timer running.
func (sv *supervisor) follow(ctx context.Context, run *agentRun) (exited bool) {
	// A channel is set to nil for as long as it is to be ignored.
	reviewWanted := sv.reviewWanted
	stopping := sv.stopping
	reviewDue := time.After(0)
	var graceOver <-chan time.Time
	for {
		select {
		case <-reviewWanted:
			reviewWanted = nil
			reviewDue = time.After(reviewInterval)
		case <-reviewDue:
			sv.mu.Lock()
			next := sv.review()
			sv.mu.Unlock()
			switch {
			case next <= 0:
				reviewDue = nil
				reviewWanted = sv.reviewWanted
			case next <= reviewInterval: // no request could bring it sooner
				reviewDue = time.After(next)
				reviewWanted = nil
			default:
				reviewDue = time.After(next)
				reviewWanted = sv.reviewWanted
			}
		case <-run.exited:
			return true
		case <-ctx.Done():
			sv.end(interruption(reasonSignalled))
			return false
		case <-stopping:
			if sv.ending.state != schema.SessionFailed {
				return false
			}
			stopping = nil
			graceOver = time.After(failureGrace)
		case <-graceOver:
			return false
		}
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
