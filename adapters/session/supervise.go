package session

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/adapters/session/internal/queue"
	"kangentic/schema"
)

const (
	lastOutputLines = 20
	// failureGrace lets an agent that reported failure exit with its own status.
	failureGrace = time.Second
	// The heap is mostly one screen and garbage, so collecting early is cheap.
	gcPercent = 25

	reasonSignalled = "its supervisor was told to end"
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
}

type supervisor struct {
	store *Store
	// here is the store by way of the working directory, which follows a repository that is moved.
	here     *Store
	spec     Spec
	adapter  adapters.Adapter
	caps     adapters.Capabilities
	lock     *flock.Flock
	listener *net.UnixListener
	place    *queue.Place

	poked    chan struct{} // there is something new to review
	stopping chan struct{} // closed once ending is set
	finished chan struct{} // closed once the live lock is released

	changes    relay[Record]
	happenings relay[Happening]
	deliveries sync.WaitGroup

	mu          sync.Mutex
	state       saved
	run         *agentRun // nil while the session is queued
	tracker     tracker
	changed     chan struct{} // closed and replaced at every review and report
	watchers    map[chan Record]bool
	ending      *ending
	spared      []int // the processes that asked for the stop
	submissions int   // how many messages the agent is known to have taken
	typing      *typing
	pending     [origins]int  // the messages that the agent has yet to take
	lastPosted  chan struct{} // closed once the latest of them, and all before it, are dealt with
	retry       retry
	knowledge   knowledge
	offered     map[MessageID]bool
	noted       Change // the last in the timeline
	staleTimer  *time.Timer
}

// ending is how a session ends.
type ending struct {
	state  schema.SessionState
	reason string
	cause  Cause
	paused bool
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

	sv := &supervisor{
		store: s, here: Open("."), poked: make(chan struct{}, 1), stopping: make(chan struct{}), finished: make(chan struct{}),
		changes: relay[Record]{to: on.Changed}, happenings: relay[Happening]{to: on.Happened},
		changed: make(chan struct{}), watchers: map[chan Record]bool{}, offered: map[MessageID]bool{},
	}
	if json.NewDecoder(os.Stdin).Decode(&sv.spec) != nil || sv.spec.Task != task || !task.Valid() || !id.Valid() {
		return fmt.Errorf("a supervisor is not started by hand; use `kangentic spawn %s`", task)
	}
	proc.AdoptOrphans(sv.isAgent)

	err := sv.claim(ctx, id)
	var answer reply
	if err == nil {
		for _, m := range sv.spec.Messages {
			_ = sv.enqueue(m, func(bool) {}) // nothing can have ended the session yet
		}
		answer.Record = new(sv.record())
		sv.changes.add(*answer.Record)
	}
	// If the starter has gone, the session is on record all the same.
	_ = json.NewEncoder(os.Stdin).Encode(finalReply(answer, err))
	if err != nil {
		return err
	}

	stopServing := sv.serve()
	defer stopServing()

	final := sv.live(ctx)
	sv.changes.add(final)
	sv.changes.idle.Wait()
	sv.happenings.idle.Wait()
	return sv.finish(final)
}

func (sv *supervisor) record() Record {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return sv.state.Record
}

func (sv *supervisor) current() *agentRun {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return sv.run
}

func (sv *supervisor) isAgent(pid int) bool {
	run := sv.current()
	return run != nil && run.cmd.Process.Pid == pid
}

func (sv *supervisor) poke() {
	select {
	case sv.poked <- struct{}{}:
	default:
	}
}

// live runs the agent until it and its descendants have ended, and returns the final record.
func (sv *supervisor) live(ctx context.Context) Record {
	if sv.current() == nil && !sv.leaveQueue(ctx) {
		return sv.conclude(nil, "")
	}
	for {
		run := sv.current()
		exited := sv.follow(ctx, run)
		tree := processTree(sv.state.Life, os.Getpid(), func() []int {
			sv.mu.Lock()
			defer sv.mu.Unlock()
			return slices.Clone(sv.spared)
		})
		if err := tree.End(); err != nil {
			log.Print(err)
		}
		run.terminal.Close()
		screen := run.terminal.Snapshot().Text

		sv.mu.Lock()
		again := exited && sv.ending == nil && sv.lostConversation(screen)
		sv.mu.Unlock()
		if again {
			err := sv.launch("")
			if err == nil {
				continue
			}
			sv.end(ending{state: schema.SessionFailed, reason: err.Error()})
		}
		if !exited {
			return sv.conclude(nil, screen)
		}
		return sv.conclude(run.cmd.ProcessState, screen)
	}
}

// follow reviews the terminal until the agent exits, which makes it return true,
// or has to be stopped. At rest it has no timer running.
func (sv *supervisor) follow(ctx context.Context, run *agentRun) (exited bool) {
	poked := sv.poked
	stopping := sv.stopping
	due := time.After(0)
	var graceOver <-chan time.Time
	for {
		select {
		case <-poked:
			poked = nil
			due = time.After(reviewInterval)
		case <-due:
			poked = sv.poked
			due = nil
			sv.mu.Lock()
			if next := sv.review(); next > 0 {
				due = time.After(next)
				if next <= reviewInterval {
					poked = nil
				}
			}
			sv.mu.Unlock()
		case <-run.exited:
			return true
		case <-ctx.Done():
			sv.end(ending{state: schema.SessionSuspended, reason: reasonSignalled})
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

// end decides how the session ends, unless that is already decided.
func (sv *supervisor) end(how ending) (decided bool) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil {
		return false
	}
	how.reason = shortLine(how.reason)
	sv.ending = &how
	close(sv.stopping)
	return true
}

// conclude returns the final record, and announces what is left to announce.
func (sv *supervisor) conclude(process *os.ProcessState, screen string) Record {
	var exitCode *int
	if process != nil {
		code, how := sv.spec.exitStatus(process)
		exitCode = &code
		sv.end(how)
	}
	sv.deliveries.Wait()

	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.findConversation()
	record := sv.state.Record
	sv.knowledge.read()
	sv.knowledge.fill(&record)
	sv.knowledge.follower.close()
	record.State = sv.ending.state
	record.Reason = sv.ending.reason
	record.Cause = sv.ending.cause
	record.Paused = sv.ending.paused
	record.UpdatedAt = now()
	record.RetryAt = time.Time{}
	if record.State != schema.SessionSuspended {
		lines := strings.Split(screen, "\n")
		record.ExitCode = exitCode
		record.LastOutput = strings.Trim(strings.Join(lines[max(0, len(lines)-lastOutputLines):], "\n"), "\n")
	}
	if sv.run != nil { // otherwise an earlier run's screen is still the last
		if err := atomic.WriteFile(sv.here.screenPath(record.Task, record.ID), strings.NewReader(screen)); err != nil {
			log.Print(err)
		}
	}
	last := Happening{Record: record, TurnBegan: sv.tracker.turnBegan.UTC()}
	if sv.tracker.answered {
		sv.tracker.answered = false
		last.Kind = TurnEnded
		sv.happenings.add(last)
	}
	if record.Run != "" {
		last.Kind = CutShort
		sv.happenings.add(last)
	} else if record.State == schema.SessionFailed {
		last.Kind = Failed
		last.Problem = record.Reason
		sv.happenings.add(last)
	}
	return record
}

// exitStatus returns the exit code of the agent or the Process, and how that ends the session.
func (spec Spec) exitStatus(process *os.ProcessState) (int, ending) {
	subject := "the agent"
	if spec.Process != nil {
		subject = "it"
	}
	if status, ok := process.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		reason := fmt.Sprintf("%s was ended by a signal: %s", subject, status.Signal())
		return 128 + int(status.Signal()), ending{state: schema.SessionFailed, reason: reason}
	}
	code := process.ExitCode()
	reason := fmt.Sprintf("%s exited with code %d", subject, code)
	if code != 0 {
		return code, ending{state: schema.SessionFailed, reason: reason}
	}
	if spec.Process != nil {
		return 0, ending{state: schema.SessionExited, reason: reason}
	}
	return 0, ending{state: schema.SessionExited}
}

func (sv *supervisor) finish(final Record) error {
	defer close(sv.finished)
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if err := sv.commit(final); err != nil {
		return err // the lock file stays, so a sweep tries again
	}
	sv.release()
	return nil
}

func (sv *supervisor) release() {
	sv.place.Leave()
	removeSocket(sv.state.Socket)
	_ = os.Remove(sv.here.livePath(sv.spec.Task))
	_ = sv.lock.Close()
}
