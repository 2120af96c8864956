package session

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/natefinch/atomic"

	"kangentic/schema"
)

const (
	lastOutputLines = 20
	reasonSignalled = "its supervisor was told to end"
)

// ending is how a session ends.
type ending struct {
	state  schema.SessionState
	reason string
	cause  Cause
	paused bool
}

func failure(reason string) ending { return ending{state: schema.SessionFailed, reason: reason} }

func interruption(reason string) ending {
	return ending{state: schema.SessionSuspended, reason: reason, cause: CauseInterrupted}
}

func (e ending) applyTo(record *Record) {
	record.State = e.state
	record.Reason = e.reason
	record.Cause = e.cause
	record.Paused = e.paused
	record.RetryAt = time.Time{}
	record.Prompt = nil
	record.UpdatedAt = now()
	record.Since = record.UpdatedAt
	if e.cause == CauseInterrupted {
		record.cutOpenTurn()
	}
}

// exitStatus returns the exit code of the agent or the Process, and how that ends the session.
func (spec Spec) exitStatus(process *os.ProcessState) (int, ending) {
	subject := "the agent"
	if spec.Process != nil {
		subject = "it"
	}
	if status, ok := process.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), failure(fmt.Sprintf("%s was ended by a signal: %s", subject, status.Signal()))
	}
	code := process.ExitCode()
	reason := fmt.Sprintf("%s exited with code %d", subject, code)
	if code != 0 {
		return code, failure(reason)
	}
	if spec.Process != nil {
		return 0, ending{state: schema.SessionExited, reason: reason}
	}
	return 0, ending{state: schema.SessionExited}
}

// end decides how the session ends, unless that is already decided.
func (sv *supervisor) end(how ending) (decided bool) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	return sv.endLocked(how)
}

func (sv *supervisor) endLocked(how ending) (decided bool) {
	if sv.ending != nil {
		return false
	}
	how.reason = shortLine(how.reason)
	sv.ending = &how
	close(sv.stopping)
	return true
}

// fail shows the failure at once; the processes end a moment later.
func (sv *supervisor) fail(reason string) error {
	if !sv.end(failure(cmp.Or(reason, "the agent reported a failure"))) {
		return notLive(sv.spec.Task)
	}
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if !sv.state.State.Live() {
		return nil // the final record got there first
	}
	state := sv.state
	sv.ending.applyTo(&state.Record)
	return save(sv.here.latestFile(state.Task), state)
}

// finalRecord returns the record of the ended session, and announces what is left to announce.
// The process is nil unless the agent exited by itself.
func (sv *supervisor) finalRecord(process *os.ProcessState, screen string) Record {
	var exitCode *int
	if process != nil {
		code, how := sv.spec.exitStatus(process)
		exitCode = &code
		sv.end(how)
	}
	sv.inbox.deliveries.Wait()

	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.findConversation()
	record := sv.state.Record
	sv.knowledge.read()
	sv.knowledge.fill(&record)
	sv.knowledge.follower.close()
	record.followTurn(sv.tracker.turn, sv.state.Record)
	record.Untaken = sv.inbox.untaken
	sv.ending.applyTo(&record)
	if record.State != schema.SessionSuspended {
		record.ExitCode = exitCode
		record.LastOutput = lastLines(screen)
	}
	if sv.run != nil { // otherwise an earlier run's screen is still the last
		if err := atomic.WriteFile(sv.here.screenFile(record.Task, record.ID), strings.NewReader(screen)); err != nil {
			log.Print(err)
		}
		above, _ := sv.run.terminal.Scrollback()
		if err := atomic.WriteFile(sv.here.scrollbackFile(record.Task, record.ID), strings.NewReader(above)); err != nil {
			log.Print(err)
		}
	}
	sv.announceEnd(record)
	return record
}

func lastLines(screen string) string {
	lines := strings.Split(screen, "\n")
	return strings.Trim(strings.Join(lastOf(lines, lastOutputLines), "\n"), "\n")
}

// lastOf returns the last count items, or all of them if there are fewer.
func lastOf[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }

// announceEnd needs the lock held.
func (sv *supervisor) announceEnd(final Record) {
	last := Happening{Record: final, TurnBegan: sv.tracker.turnBegan.UTC()}
	if sv.tracker.answered {
		sv.tracker.answered = false
		last.Kind = TurnEnded
		sv.happenings.add(last)
	}
	if final.Run != "" {
		last.Kind = CutShort
		sv.happenings.add(last)
	} else if final.State == schema.SessionFailed {
		last.Kind = Failed
		last.Problem = final.Reason
		sv.happenings.add(last)
	}
}

// finish saves the final record and gives the task up.
func (sv *supervisor) finish(final Record) error {
	defer close(sv.finished)
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if err := sv.commit(final); err != nil {
		return err // the lock file stays, so a sweep tries again
	}
	sv.claim.release()
	return nil
}
