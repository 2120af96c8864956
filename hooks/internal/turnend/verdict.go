package turnend

import (
	"context"
	"fmt"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/block"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// maxReturns is how often failures may send a card on before a person must look.
const maxReturns = 3

// endRun decides a run at its turn's end, and blocks its card if it ends any other way.
func (s *Service) endRun(
	ctx context.Context, task *tasklock.Held, event session.Happening, column schema.Column,
) error {
	run := event.Record.Run
	if !isOpen(task.Card, run) || event.Kind == session.PlanApproved {
		return nil
	}
	if event.Kind != session.TurnEnded {
		return s.Block.IfRunIsOpen(ctx, task.ID, run, block.WhyEnded(event.Record, run))
	}
	if err := s.runRows(ctx, task, event, column); err != nil {
		return err
	}
	if task.Scene.ToldAgent {
		return nil // the verdict is that of the turn which answers the message
	}
	if task.Memory.Worker {
		if reason := s.secureWorkersRun(ctx, task.ID); reason != "" {
			return s.Block.IfRunIsOpen(ctx, task.ID, run, reason)
		}
	}

	// The verdict and the destination are one event, and the move is pending first, so a crash loses neither.
	if err := s.Pending.Add(local.PendingMove, task.ID); err != nil {
		return err
	}
	verdict, reply := verdictOf(event.Record.LastMessage)
	reply = s.Block.Shareable(reply, task.ID)
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		if !isOpen(d.Current(task.ID).Card, run) {
			return tasklock.ErrMovedOn
		}
		return DraftVerdict(d, task.ID, column, verdict, reply)
	})
	if err != nil {
		return err
	}
	if err := s.Block.Mention(ctx, events); err != nil {
		return err
	}
	return s.Advance.Proceed(ctx, task)
}

func isOpen(card gitboard.Card, run schema.EventID) bool {
	return card.Run.ID == run && card.Run.State == gitboard.Running
}

// secureWorkersRun makes sure that the run's work will be pushed, and otherwise says why it will not.
func (s *Service) secureWorkersRun(ctx context.Context, id schema.TaskID) (reason string) {
	if !s.Locks.WorkerIsAlive() {
		return "its worker died, so its work was not pushed"
	}
	// Done would otherwise rescue uncommitted files into a ref that never leaves this machine.
	if err := s.Worktrees.CommitLeftovers(ctx, id); err != nil {
		return "its work could not be committed: " + err.Error()
	}
	return ""
}

// verdictOf takes a reply with no verdict for a failure. Only a failure's reply is kept.
func verdictOf(message string) (schema.Verdict, string) {
	verdict, reply := schema.ReadVerdict(message)
	switch verdict {
	case schema.Success:
		return verdict, ""
	case "":
		return schema.Failure, strings.TrimSpace("The turn ended with no verdict.\n\n" + reply)
	}
	return verdict, reply
}

// DraftVerdict finishes the run, and blocks the card if the verdict leads nowhere.
func DraftVerdict(
	d *gitboard.Draft, id schema.TaskID, column schema.Column, verdict schema.Verdict, reply string,
) error {
	to, reason := destination(d, d.Current(id), column, verdict)
	if err := d.FinishRun(id, verdict, reply, to); err != nil {
		return err
	}
	if to != nil {
		return nil
	}
	if reply != "" {
		reason += " (" + gitboard.Excerpt(reply) + ")"
	}
	return d.Block(id, reason)
}

// destination returns where a verdict sends a card, or else why it sends it nowhere.
func destination(
	d *gitboard.Draft, task *gitboard.Task, from schema.Column, verdict schema.Verdict,
) (*gitboard.Column, string) {
	name, key := from.Edge(verdict)
	to, err := d.Columns.Find(name)
	if name == "" || err != nil {
		return nil, fmt.Sprintf("the verdict is %s, and %s has no %s column", verdict, from.Name, key)
	}
	if verdict == schema.Failure && task.Failures() >= maxReturns {
		return nil, fmt.Sprintf("it has failed %d times with no person taking part", task.Failures()+1)
	}
	to = d.OnRoute(task.Card, to)
	if to.ID == from.ID {
		return nil, fmt.Sprintf("the verdict is %s, and its %s leads back to %s", verdict, key, from.Name)
	}
	return to, ""
}
