package hooks

import (
	"context"
	"errors"
	"log"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// An agent that moves or deletes its own card would be stopped before it had the answer. So its command
// records the change and returns, and a process of no session does the rest once the agent's turn is over.

const (
	turnGrace = 20 * time.Second
	// restGrace is for an agent that is not known to be in a turn.
	restGrace = 2 * time.Second
)

// insideOwnSession reports whether stopping the task's session would stop the caller.
func (p *Project) insideOwnSession(id schema.TaskID) bool {
	if !p.ownsTask(id) {
		return false
	}
	record, _, _ := p.sessions.Latest(id) // stopping it reports any error
	return record.ID == p.caller.Session && record.State.Live()
}

func (t *turn) handOver(rest automation.Handover) error {
	rest.At = time.Now()
	t.memory.Handover = &rest
	if err := t.memory.Save(); err != nil {
		return err
	}
	t.notifyf("This stops your session when your turn ends, or in %s at the latest. Finish your reply now.", turnGrace)
	return session.Detach("internal", "finish", t.repo.CommonDir, string(t.id))
}

// FinishHandover is the life of the process that does the rest.
func FinishHandover(ctx context.Context, commonDir string, task schema.TaskID) error {
	p, err := openUnattended(ctx, commonDir)
	if err != nil {
		return err
	}
	defer p.Close()
	return p.finishHandover(ctx, task)
}

func openUnattended(ctx context.Context, commonDir string) (*Project, error) {
	p, err := Open(ctx, Options{Dir: commonDir, Notify: func(text string) { log.Print(text) }})
	if err == nil {
		p.unattended = true
		p.caller = caller{Actor: schema.ActorAutomation}
	}
	return p, err
}

// finishHandover may run in several processes at once: the first to get the task's lock does the work.
func (p *Project) finishHandover(ctx context.Context, id schema.TaskID) error {
	t, err := p.takeTurn(id)
	if err != nil {
		return err
	}
	defer t.end()
	rest := t.memory.Handover
	if rest == nil {
		return nil
	}
	t.end()
	p.awaitTurnEnd(ctx, id, rest.At)
	if err := errors.Join(ctx.Err(), t.acquire()); err != nil || t.memory.Handover == nil || !t.memory.Handover.At.Equal(rest.At) {
		return err
	}
	t.memory.Handover = nil
	if err := t.memory.Save(); err != nil {
		return err
	}
	if _, err = t.locate(ctx); errors.Is(err, errSuperseded) {
		err = t.windDown(ctx, false)
	} else if err == nil && t.arrival == rest.Arrival {
		_, err = t.transit(ctx, change{task: id, rest: rest, intent: rest.Intent, message: rest.Message, record: func(*gitboard.Draft) error { return nil }})
	}
	if err != nil && p.unattended {
		t.alert(ctx, err.Error())
	}
	return err
}

func (p *Project) awaitTurnEnd(ctx context.Context, id schema.TaskID, since time.Time) {
	grace := restGrace
	if record, _, _ := p.sessions.Latest(id); record.State == schema.SessionRunning {
		grace = turnGrace
	}
	ctx, cancel := context.WithDeadline(ctx, since.Add(grace))
	defer cancel()
	_, _ = p.sessions.Wait(ctx, id, func(r session.Record) bool { // however the wait ends, it is time
		return r.State == schema.SessionIdle && r.UpdatedAt.After(since)
	})
}

// afterExit leaves out the exit rows, which ran before the handover.
func afterExit(steps []transition.Step) []transition.Step {
	return slices.DeleteFunc(steps, func(step transition.Step) bool { return step.Row != nil && step.Row.Group == schema.GroupExit })
}
