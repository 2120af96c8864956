package session

import (
	"log"
	"strings"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/history"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

// review, with the lock held, shows the tracker the terminal and the history.
// It returns how soon to do so again; zero for never.
func (sv *supervisor) review() time.Duration {
	if sv.spec.Process != nil {
		return 0 // it has no turns
	}
	if time.Since(sv.knowledge.searched) >= searchInterval {
		sv.findConversation()
	}
	sv.readHistory()
	sv.tracker.wentOn = sv.knowledge.turnOpener() != sv.knowledge.opener
	shown := sv.run.terminal.Snapshot()
	lines := screenLines(shown)
	next := sv.tracker.observe(sv.adapter.ReadScreen(shown.Title, lines), shown.LastOutput, time.Now())
	sv.prompts.observe(&sv.tracker, lines, time.Now())
	sv.republish()
	if sv.inbox.isEmpty() && sv.tracker.answerSettled(time.Now()) {
		sv.tracker.answered = false
		sv.announce(Happening{Kind: TurnEnded})
	}
	return next
}

func screenLines(shown terminal.Snapshot) []string { return strings.Split(shown.Text, "\n") }

// findConversation, with the lock held, looks for a conversation that the CLI named and does not announce.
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
	sv.knowledge.follow(sv.state.Record, sv.requestReview)
	sv.changes.add(sv.state.Record)
	if sv.ending != nil {
		return // the final record will say it
	}
	if err := sv.commit(sv.state.Record); err != nil {
		log.Print(err)
	}
}

// readHistory, with the lock held, ends a turn that failed with no hook to say so.
func (sv *supervisor) readHistory() {
	failure := sv.knowledge.read()
	if failure == nil || sv.ending != nil {
		return
	}
	if sv.tracker.failed {
		if failure.Kind == history.UsageLimit {
			sv.tracker.turn = TurnLimited // the hook that reported the failure may not have said so
		}
		return
	}
	sv.tracker.failTurn(turnOfFailure(failure), failureReason(failure))
	if sv.retrier.schedule(*failure) {
		return
	}
	sv.republish()
	sv.announce(Happening{Kind: Failed, Problem: sv.tracker.reason})
}

func failureReason(failure *history.Failure) string { return "the turn failed: " + failure.Message }

// report takes in an event of the agent. A hook says which session it is from.
func (sv *supervisor) report(from schema.SessionID, event adapters.Event) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	fromAnother := from != "" && from != sv.state.ID
	if fromAnother || sv.ending != nil || sv.run == nil {
		return notLive(sv.spec.Task)
	}
	if event.Kind == adapters.EventMetered {
		sv.knowledge.meter = event.Meter
		return sv.publish(sv.state.Record)
	}
	defer sv.requestReview()

	record := withConversation(sv.state.Record, event)
	sv.knowledge.follow(record, sv.requestReview)
	if event.Kind == adapters.EventSubmitted {
		sv.knowledge.read() // whatever is there belongs to earlier turns
	}

	failedBefore := sv.tracker.failed
	sv.inbox.noteReport(event.Kind)
	sv.tracker.report(event, time.Now())
	sv.prompts.noteEvent(event)
	sv.knowledge.noteEvent(&record, event)
	if event.Kind == adapters.EventAnswered {
		if failure := sv.knowledge.read(); failure != nil {
			sv.tracker.failTurn(turnOfFailure(failure), failureReason(failure))
			record.Turns-- // it was counted as answered
		}
		sv.knowledge.opener = sv.knowledge.turnOpener()
	}

	err := sv.publish(record) // what happened is announced even if it could not be saved
	if event.Kind == adapters.EventPlanApproved {
		sv.announce(Happening{Kind: PlanApproved})
	} else if sv.tracker.failed && !failedBefore {
		sv.announce(Happening{Kind: Failed, Problem: sv.tracker.reason})
	}
	return err
}

// withConversation returns record with the conversation and the history file that event names, if any.
func withConversation(record Record, event adapters.Event) Record {
	if event.Conversation != "" && event.Conversation != record.Conversation {
		record.Conversation = event.Conversation
		record.HistoryFile = ""
	}
	if event.HistoryFile != "" {
		record.HistoryFile = event.HistoryFile
	}
	return record
}
