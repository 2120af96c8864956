package session

import (
	"fmt"
	"os"
	"time"

	"kangentic/schema"
)

const reasonLost = "its agent could not find this conversation, and started over"

// startOver launches the agent in a new conversation, and says so.
func (sv *supervisor) startOver() error {
	if err := sv.setConversationAside(); err != nil {
		return fmt.Errorf("keep the record of the lost conversation: %w", err)
	}
	if err := sv.launch(""); err != nil {
		return err
	}
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.announce(Happening{Kind: StartedOver})
	return nil
}

// setConversationAside gives the lost conversation, with what it has used, a session of its own.
// Its file may yet turn up, and the record is all that says where to look.
func (sv *supervisor) setConversationAside() error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	lost := saved{Record: sv.state.Record, Account: sv.state.Account}
	lost.ID = schema.NewSessionID()
	lost.Run = ""
	ending{state: schema.SessionSuspended, reason: reasonLost}.applyTo(&lost.Record)
	if err := os.Mkdir(sv.here.sessionDir(lost.Task, lost.ID), privateDir); err != nil {
		return err
	}
	if err := save(sv.here.archiveFile(lost.Task, lost.ID), lost); err != nil {
		return err
	}
	sv.changes.add(lost.Record)

	record := &sv.state.Record
	record.StartedOverFrom = lost.ID
	record.LastMessage = ""
	record.LastTurn = ""
	record.RepliedAt = time.Time{}
	record.Recent = nil
	record.Turns = 0
	record.Usage = schema.Usage{}
	record.ContextPercent = nil
	return nil
}
