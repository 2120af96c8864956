package hooks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

const (
	// maxReturns is how often failures may send a card on before a person must look.
	maxReturns = 3
	// maxSetbackBytes is how much of a failure's reply is stored, and so shared.
	maxSetbackBytes = 16 << 10
)

// withoutPaths keeps this machine's folders out of an event.
func (p *Project) withoutPaths(text string, id schema.TaskID) string {
	worktree, _, _ := p.worktrees.Lookup(id) // without one there is less to replace
	home, _ := os.UserHomeDir()
	for _, folder := range [][2]string{{worktree.Path, "."}, {p.projectPath(), "."}, {home, "~"}} {
		if len(folder[0]) > 1 {
			text = strings.ReplaceAll(text, folder[0], folder[1])
		}
	}
	return strings.ToValidUTF8(text[max(len(text)-maxSetbackBytes, 0):], "")
}

func whyEnded(record session.Record, run schema.EventID) string {
	switch {
	case record.Run != run:
		return "the command that was starting its run ended first"
	case record.State == schema.SessionExited:
		return "its agent exited without a verdict"
	case record.State == schema.SessionFailed:
		return "its run ended without a verdict: " + record.Reason
	}
	return "its run was interrupted: " + cmp.Or(record.Reason, string(record.State))
}

// blockRun blocks a card if that run, or with none named any of this clone's, is still open.
func (p *Project) blockRun(ctx context.Context, id schema.TaskID, run schema.EventID, why func(schema.EventID) string) error {
	return p.block(ctx, id, func(card gitboard.Card) string {
		if card.Run.State != gitboard.Running || card.Run.Clone != p.clone || run != "" && card.Run.ID != run {
			return ""
		}
		return why(card.Run.ID)
	})
}

// block blocks a card unless why returns nothing.
func (p *Project) block(ctx context.Context, id schema.TaskID, why func(gitboard.Card) string) error {
	events, err := p.update(ctx, func(d *gitboard.Draft) error {
		if task := d.Current(id); task != nil && !task.Deleted {
			if reason := why(task.Card); reason != "" {
				return d.Block(id, p.withoutPaths(reason, id))
			}
		}
		return nil
	})
	return cmp.Or(err, p.mentionBlocks(ctx, events))
}

func (p *Project) mentionBlocks(ctx context.Context, events []schema.Event) error {
	for _, e := range events {
		if e.Kind == schema.Blocked {
			return p.raise(ctx, e.Task, automation.CauseBlocked, e.Title, fmt.Sprintf("blocked in %s: %s", e.To, e.Text))
		}
	}
	return nil
}

// reactInRun decides a run at its turn's end, and blocks its card if it ends any other way.
func (t *turn) reactInRun(ctx context.Context, h session.Happening, column schema.Column) error {
	switch {
	case t.card.Run.ID != h.Record.Run || t.card.Run.State != gitboard.Running, h.Kind == session.PlanApproved:
		return nil
	case h.Kind != session.TurnEnded:
		return t.blockRun(ctx, t.id, h.Record.Run, func(run schema.EventID) string { return whyEnded(h.Record, run) })
	}
	if err := t.runTurnEndRows(ctx, h, column); err != nil {
		return err
	}
	if t.toldAgent {
		return nil // the verdict is that of the turn which answers the message
	}
	verdict, reply := schema.ReadVerdict(h.Record.LastMessage)
	switch verdict {
	case schema.Success:
		reply = ""
	case "":
		verdict = schema.Failure
		reply = strings.TrimSpace("The turn ended with no verdict.\n\n" + reply)
	}
	if t.memory.Worker && !t.workerIsAlive() {
		return t.blockRun(ctx, t.id, h.Record.Run, func(schema.EventID) string { return "its worker died, so its work was not pushed" })
	}
	if t.memory.Worker { // Done would otherwise rescue it into a ref that never leaves this machine
		if err := t.worktrees.CommitLeftovers(ctx, t.id); err != nil {
			return t.blockRun(ctx, t.id, h.Record.Run, func(schema.EventID) string { return "its work could not be committed: " + err.Error() })
		}
	}
	if err := t.owe(pendingMove, t.id); err != nil {
		return err
	}
	events, err := t.update(ctx, func(d *gitboard.Draft) error { return t.decide(d, column, verdict, t.withoutPaths(reply, t.id)) })
	if err := cmp.Or(err, t.mentionBlocks(ctx, events)); err != nil {
		return err
	}
	return t.proceed(ctx)
}

func (t *turn) decide(d *gitboard.Draft, column schema.Column, verdict schema.Verdict, reply string) error {
	task := d.Current(t.id)
	if task.Run.ID != t.card.Run.ID || task.Run.State != gitboard.Running {
		return errSuperseded
	}
	edge, key := column.Edge(verdict)
	var reason string
	to, err := d.Columns.Find(edge)
	switch {
	case edge == "" || err != nil:
		reason = fmt.Sprintf("the verdict is %s, and %s has no %s column", verdict, column.Name, key)
	case verdict == schema.Failure && task.Failures() >= maxReturns:
		reason = fmt.Sprintf("it has failed %d times with no person taking part", task.Failures()+1)
	case d.OnRoute(task.Card, to).ID == column.ID:
		reason = fmt.Sprintf("the verdict is %s, and its %s leads back to %s", verdict, key, column.Name)
	default:
		return d.FinishRun(t.id, verdict, reply, d.OnRoute(task.Card, to))
	}
	if reply != "" {
		reason += " (" + gitboard.Excerpt(reply) + ")"
	}
	return cmp.Or(d.FinishRun(t.id, verdict, reply, nil), d.Block(t.id, reason))
}
