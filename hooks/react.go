package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// A supervisor does not run automations itself: a row may stop that very
// session, and a supervisor must stay small. It writes down what happened and
// starts a short-lived process, which works through a lane in order.

// Lane is a series of happenings that must be handled in order.
type Lane string

const (
	turnLane Lane = "turns"
	// noticeLane is apart, so that a long script does not hold back "the agent needs you".
	noticeLane Lane = "notices"
)

type spooled struct {
	private.Versioned
	Happening session.Happening `json:"happening"`
}

func laneDir(commonDir string, task schema.TaskID, lane Lane) string {
	return filepath.Join(commonDir, "kangentic", "reactions", string(task)+"-"+filepath.Base(string(lane)))
}

// spool is a supervisor's answer to a happening.
func spool(commonDir string, h session.Happening) error {
	lane := noticeLane
	runs := automation.OpenRunLog(filepath.Join(commonDir, "kangentic"))
	if automation.IsMessage(h.Message) {
		return settleMessage(filepath.Join(commonDir, "kangentic"), h)
	}
	switch h.Kind {
	case session.TurnEnded, session.PlanApproved, session.CutShort:
		lane = turnLane
	case session.Failed:
		if h.Record.Run != "" {
			return nil // its card is blocked, which says so
		}
	case session.Delivered:
		return runs.Add(automation.Run{ID: automation.RunID(h.Message), Status: automation.Succeeded, Detail: "delivered"})
	case session.Undelivered:
		err := runs.Add(automation.Run{ID: automation.RunID(h.Message), Status: automation.Failed, Detail: h.Problem})
		if err != nil || h.Unsent {
			return err // whoever stopped the session knows, and a failure is announced by itself
		}
	}
	name := fmt.Sprintf("%020d.json", time.Now().UnixNano())
	if err := private.WriteJSON(filepath.Join(laneDir(commonDir, h.Record.Task, lane), name), spooled{private.Current(), h}); err != nil {
		return err
	}
	return session.Detach("internal", "react", commonDir, string(h.Record.Task), string(lane))
}

// reacting reports whether a task's turn ends are still to be handled. It starts a handler if the last has died.
func reacting(commonDir string, task schema.TaskID) (bool, error) {
	dir := laneDir(commonDir, task, turnLane)
	unlock, free, err := private.TryLock(dir + ".lock")
	if !free {
		return true, err
	}
	defer unlock()
	waiting, _ := os.ReadDir(dir) // there is no folder before the first
	if slices.ContainsFunc(waiting, func(file os.DirEntry) bool { return strings.HasSuffix(file.Name(), ".json") }) {
		return true, session.Detach("internal", "react", commonDir, string(task), string(turnLane))
	}
	return false, nil
}

// React handles what has happened in a task's sessions. Each happening is
// removed before it is handled: after a crash a script is better left out than run twice.
func React(ctx context.Context, commonDir string, task schema.TaskID, lane Lane) error {
	if !task.Valid() {
		return fmt.Errorf("%q is not a task id", task)
	}
	dir := laneDir(commonDir, task, lane)
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	unlock, err := private.Lock(dir + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	waiting, err := os.ReadDir(dir)
	for _, file := range waiting {
		if strings.HasSuffix(file.Name(), ".json") {
			var entry spooled
			_, readErr := private.ReadJSON(filepath.Join(dir, file.Name()), &entry)
			if failed := errors.Join(readErr, os.Remove(filepath.Join(dir, file.Name()))); failed != nil {
				err = errors.Join(err, failed)
			} else {
				err = errors.Join(err, reactTo(ctx, commonDir, entry.Happening))
			}
		}
	}
	return err
}

func reactTo(ctx context.Context, commonDir string, h session.Happening) error {
	p, err := openUnattended(ctx, commonDir)
	if err != nil {
		return err
	}
	defer p.Close()
	if h.Kind != session.TurnEnded && h.Kind != session.PlanApproved && h.Kind != session.CutShort {
		return p.announce(ctx, h)
	}
	t, err := p.takeTurn(h.Record.Task)
	if err != nil {
		return err
	}
	defer t.end()
	if err = t.react(ctx, h); errors.Is(err, errSuperseded) {
		return nil
	} else if err != nil {
		t.alert(ctx, err.Error())
	}
	return err
}

func (p *Project) announce(ctx context.Context, h session.Happening) error {
	var card gitboard.Card
	var column *gitboard.Column
	err := p.view(ctx, func(b *gitboard.Board) error {
		card, _ = b.Card(h.Record.Task)
		column = b.Columns.Of(card.Column)
		return nil
	})
	cause := automation.CauseFailure
	body := fmt.Sprintf("%s failed: %s", h.Record.Agent, h.Problem)
	switch h.Kind {
	case session.NeedsPerson:
		cause = automation.CauseWaiting
		body = fmt.Sprintf("%s is waiting for you: %s", h.Record.Agent, h.Record.Reason)
	case session.Stale:
		if err != nil || card.Deleted || column.Role != "" {
			return err
		}
		cause = automation.CauseStale
		body = fmt.Sprintf("%s has been idle in %s for %s; send it a message, or move the card on",
			h.Record.Agent, column.Name, time.Duration(p.config.StaleSeconds)*time.Second)
	case session.Undelivered:
		body = fmt.Sprintf("a message did not reach %s: %s", h.Record.Agent, h.Problem)
	}
	return errors.Join(err, p.raise(ctx, h.Record.Task, cause, card.Title, body))
}

// react acts only on the task's current session, in the column where this clone put the card.
func (t *turn) react(ctx context.Context, h session.Happening) error {
	column, err := t.locate(ctx)
	if err != nil {
		return err
	}
	if h.Record.Run != "" {
		return t.reactInRun(ctx, h, column)
	}
	now, _, err := t.sessions.Latest(t.id)
	if err != nil || now.ID != h.Record.ID || now.State == schema.SessionSuspended || t.memory.Visit.Column != column.ID {
		return err
	}
	if len(h.Record.UserMessages) > 0 {
		if t.memory.Chain > maxChain {
			t.memory.Visit.Ran = nil // the row that was stopped gets another go
		}
		t.memory.Chain = 0
	}
	if h.Kind == session.PlanApproved {
		target := transition.UnderProfile(column, t.layout.Layout, t.card.Pins[schema.PinProfile]).PlanExitTarget
		if target == "" {
			return nil
		}
		move := t.moveTo(target)
		move.since = h.TurnBegan // the turn that carries out the plan belongs to the new column
		_, err := t.transit(ctx, move)
		return err
	}
	if h.TurnBegan.Before(t.memory.Visit.Since) {
		return nil
	}
	if err := t.runTurnEndRows(ctx, h, column); err != nil {
		return err
	}
	return t.stepWorkflow(ctx, column)
}

func (t *turn) runTurnEndRows(ctx context.Context, h session.Happening, column schema.Column) error {
	t.reply = h.Record.LastMessage
	t.userMessages = h.Record.UserMessages
	for _, row := range column.Automations.OnTurnEnd {
		if _, err := t.runRow(ctx, transition.Row{Automation: row, Column: column, Group: schema.GroupTurnEnd}); err != nil {
			return err
		}
	}
	return t.remember()
}
