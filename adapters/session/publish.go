package session

import (
	"log"
	"reflect"
	"strings"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

// Everything here but report needs the supervisor's lock held.

// review shows the tracker the terminal and the history, and returns how soon to do so again; zero for never.
func (sv *supervisor) review() (next time.Duration) {
	if sv.spec.Process != nil {
		return 0 // it has no turns
	}
	if time.Since(sv.knowledge.searched) >= searchInterval {
		sv.findConversation()
	}
	sv.readHistory()
	sv.tracker.wentOn = sv.knowledge.turnOpener() != sv.knowledge.opener
	shown := sv.run.terminal.Snapshot()
	look := sv.adapter.ReadScreen(shown.Title, strings.Split(shown.Text, "\n"))
	next = sv.tracker.observe(look, shown.LastOutput, time.Now())
	sv.republish()
	if sv.pending == [origins]int{} && sv.tracker.answerSettled(time.Now()) {
		sv.tracker.answered = false
		sv.announce(Happening{Kind: TurnEnded})
	}
	return next
}

// findConversation looks for a conversation that the CLI named and does not announce.
func (sv *supervisor) findConversation() {
	finder, ok := sv.adapter.(adapters.Finder)
	if !ok || sv.run == nil || sv.state.Conversation != "" {
		return
	}
	sv.knowledge.searched = time.Now()
	id, historyFile := finder.FindConversation(sv.spec.Dir, sv.tracker.launched)
	if id == "" {
		return
	}
	sv.state.Conversation = id
	sv.state.HistoryFile = historyFile
	sv.followHistory(sv.state.Record)
	sv.changes.add(sv.state.Record)
	if sv.ending != nil {
		return // the final record will say it
	}
	if err := sv.commit(sv.state.Record); err != nil {
		log.Print(err)
	}
}

// readHistory ends a turn that failed with no hook to say so.
func (sv *supervisor) readHistory() {
	failure := sv.knowledge.read()
	if failure == nil || sv.tracker.failed || sv.ending != nil {
		return
	}
	sv.tracker.failTurn("the turn failed: " + failure.Message)
	if !sv.scheduleRetry(*failure) {
		sv.republish()
		sv.announce(Happening{Kind: Failed, Problem: sv.tracker.reason})
	}
}

func (sv *supervisor) report(from schema.SessionID, event adapters.Event) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil || sv.run == nil || from != "" && from != sv.state.ID {
		return notLive(sv.spec.Task)
	}
	if event.Kind == adapters.EventMetered {
		sv.knowledge.meter = event.Meter
		return sv.publish(sv.state.Record)
	}
	defer sv.poke()
	record := sv.state.Record
	if event.Conversation != "" && event.Conversation != record.Conversation {
		record.Conversation = event.Conversation
		record.HistoryFile = ""
	}
	if event.HistoryFile != "" {
		record.HistoryFile = event.HistoryFile
	}
	sv.followHistory(record)
	if event.Kind == adapters.EventSubmitted {
		sv.knowledge.read() // whatever is there belongs to earlier turns
	}

	failedBefore := sv.tracker.failed
	sv.noteReport(event.Kind)
	sv.tracker.report(event, time.Now())
	sv.knowledge.noteEvent(&record, event)
	if event.Kind == adapters.EventAnswered {
		if failure := sv.knowledge.read(); failure != nil {
			sv.tracker.failTurn("the turn failed: " + failure.Message)
			record.Turns--
		}
		sv.knowledge.opener = sv.knowledge.turnOpener()
	}
	err := sv.publish(record)
	if event.Kind == adapters.EventPlanApproved {
		sv.announce(Happening{Kind: PlanApproved})
	} else if sv.tracker.failed && !failedBefore {
		sv.announce(Happening{Kind: Failed, Problem: sv.tracker.reason})
	}
	return err
}

func (sv *supervisor) republish() {
	if err := sv.publish(sv.state.Record); err != nil {
		log.Print(err)
	}
}

// publish brings record up to date and makes it the session's.
func (sv *supervisor) publish(record Record) error {
	defer sv.broadcast()
	old := sv.state.Record
	record.State = sv.tracker.state
	record.Reason = sv.tracker.reason
	record.Cause = sv.tracker.cause
	record.RetryAt = time.Time{}
	switch {
	case record.State != schema.SessionIdle:
	case sv.retry.timer != nil:
		record.State = schema.SessionWaiting
		record.Reason = sv.retryReason()
		record.Cause = ""
		record.RetryAt = sv.retry.at
	case sv.pending[enqueued] > 0 || sv.pending[continuation] > 0:
		record.State = schema.SessionRunning
		record.Reason = ""
		record.Cause = ""
	}
	sv.knowledge.fill(&record)
	if sv.ending != nil || reflect.DeepEqual(record, old) {
		return nil
	}
	record.UpdatedAt = now()
	err := sv.commit(record)
	if record.Conversation != old.Conversation {
		sv.changes.add(record)
	}
	if record.Run != "" && record.Cause == CauseUnanswered && record.Reason != old.Reason {
		sv.announce(Happening{Kind: CutShort})
	}
	if record.needsPerson() && !old.needsPerson() {
		sv.announce(Happening{Kind: NeedsPerson, Problem: record.Reason})
	}
	return err
}

func (r Record) needsPerson() bool { return r.State == schema.SessionWaiting && r.RetryAt.IsZero() }

// commit saves record and shows it to the watchers.
func (sv *supervisor) commit(record Record) error {
	sv.state.Record = record
	sv.noteChange(record)
	err := save(sv.here.latestPath(record.Task), sv.state)
	for watcher := range sv.watchers {
		if len(watcher) == cap(watcher) {
			select {
			case <-watcher: // a watcher that has stalled loses the oldest
			default:
			}
		}
		watcher <- record
	}
	return err
}

func (sv *supervisor) broadcast() {
	close(sv.changed)
	sv.changed = make(chan struct{})
}
