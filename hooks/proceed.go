package hooks

import (
	"cmp"
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// proceed makes the move that a card is heading for, if it can be made now. Otherwise the debt stays.
func (t *turn) proceed(ctx context.Context) error {
	if _, err := t.locate(ctx); errors.Is(err, errSuperseded) || err == nil && !t.card.IsHeading() {
		return t.settle(pendingMove, t.id)
	} else if err != nil {
		return err
	}
	if holds, err := t.heldBack(ctx, t.card); len(holds) > 0 || err != nil {
		return cmp.Or(err, t.freeSlot(ctx, holds))
	}
	heading := t.card.Heading
	arrival := t.arrival
	move := change{task: t.id, heading: true, record: func(d *gitboard.Draft) error {
		return d.Move(t.id, d.Columns.Of(heading), gitboard.Place{})
	}}
	_, cause := t.transit(ctx, move)
	_, err := t.locate(ctx)
	switch {
	case errors.Is(err, errSuperseded):
		return t.settle(pendingMove, t.id)
	case err != nil:
		return errors.Join(cause, err)
	case cause == nil:
		return t.settleUnlessHeading()
	}
	if full, ok := errors.AsType[gitboard.FullError](cause); ok {
		return t.freeSlot(ctx, []string{"room in " + full.Column.Name})
	}
	// The card goes on and is blocked there, so that a retry runs what could not start and not what has finished.
	if t.arrival == arrival && !errors.Is(cause, errChain) {
		move.intent = transition.NoSpawn
		_, _ = t.transit(ctx, move) // if this fails too, it is blocked where it is
	}
	return errors.Join(t.block(ctx, t.id, func(card gitboard.Card) string {
		if card.Run.State == gitboard.Blocked {
			return ""
		}
		return cause.Error()
	}), t.settle(pendingMove, t.id))
}

// settleUnlessHeading allows for a row of the move that has already sent the card further.
func (t *turn) settleUnlessHeading() error {
	if t.card.IsHeading() {
		return nil
	}
	return t.settle(pendingMove, t.id)
}

// freeSlot stops an agent whose card only waits to leave.
func (t *turn) freeSlot(ctx context.Context, waitsFor []string) error {
	if len(waitsFor) == 0 || t.card.Run.State != gitboard.Finished {
		return nil
	}
	return t.stopSession(ctx, t.id, session.StopOptions{Reason: "its card waits for " + waitsFor[0]})
}

// deferMove lets an automatic move wait for room.
func (t *transit) deferMove(ctx context.Context, to *gitboard.Column) error {
	if err := t.owe(pendingMove, t.id); err != nil {
		return err
	}
	if _, err := t.update(ctx, func(d *gitboard.Draft) error { return d.Head(t.id, schema.Deferred, to, "") }); err != nil {
		return err
	}
	t.notifyf("%s is full, so the card moves there when it has room.", to.Name)
	if t.message.Run != "" {
		t.hold(t.message)
	}
	return t.memory.Save()
}

// moveWaiting lets the cards that wait go in the order in which they began to.
func (p *Project) moveWaiting(ctx context.Context) error {
	var line []waiter
	err := p.view(ctx, func(b *gitboard.Board) error {
		line = p.line(b)
		return nil
	})
	for _, w := range line {
		err = errors.Join(err, p.inTurn(w.ID, func(t *turn) error { return t.proceed(ctx) }))
	}
	return err
}

func (p *Project) inTurn(id schema.TaskID, act func(*turn) error) error {
	t, err := p.takeTurn(id)
	if err != nil {
		return err
	}
	defer t.end()
	return act(t)
}

// mentionGate tells the person of a card that has come to wait for them.
func (t *transit) mentionGate(ctx context.Context) error {
	if t.to.Kind != schema.KindGate || t.from.ID == t.to.ID || t.caller.Actor == schema.ActorPerson {
		return nil
	}
	return t.raise(ctx, t.id, automation.CauseGate, t.card.Title, gateNotice(t.to.Name, t.id))
}

func gateNotice(gate string, id schema.TaskID) string {
	return "waits in " + gate + " for `kangentic approve " + string(id) + "` or `reject`"
}
