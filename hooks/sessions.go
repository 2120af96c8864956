package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// named is a task as messages refer to it.
type named struct {
	ID             schema.TaskID
	short, summary string
	blocked, gone  bool
}

// wayOn is the usual advice, unless the card is gone, or blocked: then only a retry starts its agent.
func (t named) wayOn(command, effect string) string {
	if t.gone {
		return "its card is no longer on the board"
	}
	if t.blocked {
		command = "retry"
		effect = "runs the blocked card again"
	}
	return fmt.Sprintf("`kangentic %s %s` %s", command, t.short, effect)
}

// sessionTask finds a task that has had a session here. It may be deleted: a teammate can do that while its agent runs.
func (p *Project) sessionTask(ctx context.Context, name string) (task named, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		found, err := b.FindEvenDeleted(name)
		if err == nil {
			task = named{ID: found.ID, short: b.ShortID(found.ID), summary: b.Describe(found.Card), blocked: found.Run.State == gitboard.Blocked, gone: found.Deleted}
		} else if id := schema.TaskID(name); id.Valid() && p.inUse(id) {
			// The card can leave with a branch or a revert, and its agent must stay within reach.
			task = named{ID: id, short: name, summary: name, gone: true}
			err = nil
		}
		return err
	})
	if err != nil {
		return task, err
	}
	_, found, err := p.sessions.Latest(task.ID)
	if !found && err == nil {
		err = fmt.Errorf("%s has no session in this clone; %s", task.summary, task.wayOn("spawn", "starts one"))
	}
	return task, err
}

// explain turns ErrNotLive into what happened to the session, and the way out.
func (p *Project) explain(task named, err error) error {
	if !errors.Is(err, session.ErrNotLive) {
		return err
	}
	record, _, _ := p.sessions.Latest(task.ID) // sessionTask has read it
	state := "is " + string(record.State)
	if record.State != schema.SessionSuspended {
		state = "has " + string(record.State)
	}
	if record.Reason != "" {
		state += " (" + record.Reason + ")"
	}
	return fmt.Errorf("the session of %s %s; `kangentic peek %s` shows its last screen and %s",
		task.summary, state, task.short, task.wayOn("resume", "continues it"))
}

// Pause suspends a task's session. No move starts it again until a person resumes it.
func (p *Project) Pause(ctx context.Context, name string) (Task, error) {
	task, err := p.sessionTask(ctx, name)
	if err = cmp.Or(err, p.require(schema.MayEdit)); err != nil {
		return Task{}, err
	}
	unlock, err := p.lockTask(task.ID)
	if err != nil {
		return Task{}, err
	}
	defer unlock()
	if record, err := p.sessions.Stop(ctx, task.ID, session.StopOptions{Reason: "paused", Paused: true}); err != nil && !record.Paused {
		return Task{}, p.explain(task, err)
	}
	return p.task(ctx, task.ID)
}

// Send submits a message to a task's agent, holding it until the agent can take it. From an agent, it is Steer.
func (p *Project) Send(ctx context.Context, name, text string, when session.Timing) (Task, error) {
	if p.caller.Actor == schema.ActorAgent {
		sent, err := p.Steer(ctx, SessionRef{Task: name}, text, when)
		if err != nil {
			return Task{}, err
		} else if sent.Status == automation.Queued {
			p.notifyf("The message is queued; `kangentic messages %s` shows when it is delivered.", sent.Task)
		}
		return p.task(ctx, sent.Task)
	}
	if err := checkMessage(text); err != nil {
		return Task{}, err
	}
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return Task{}, err
	}
	held := func(reason string) { p.notifyf("Holding the message: %s.", reason) }
	if err := p.sessions.Send(ctx, task.ID, text, when, held); err != nil {
		return Task{}, p.explain(task, err)
	}
	return p.task(ctx, task.ID)
}

// CancelRetry calls off the automatic retry of a turn that the model's server had no room for.
func (p *Project) CancelRetry(ctx context.Context, name string) (Task, error) {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return Task{}, err
	}
	if cancelled, err := p.sessions.CancelRetry(ctx, task.ID); err != nil {
		return Task{}, p.explain(task, err)
	} else if !cancelled {
		return Task{}, fmt.Errorf("%s is not waiting to retry", task.summary)
	}
	return p.task(ctx, task.ID)
}

// Peek returns the text on a task's terminal.
func (p *Project) Peek(ctx context.Context, name string) (string, error) {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return "", err
	}
	screen, err := p.sessions.Peek(ctx, task.ID)
	return screen, p.explain(task, err)
}

// Mirror calls show with the text on a task's terminal, now and at each change, until ctx or the agent ends.
func (p *Project) Mirror(ctx context.Context, name string, show func(screen string)) error {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return err
	}
	return p.explain(task, p.sessions.Mirror(ctx, task.ID, show))
}

// Attach connects a terminal to a task's agent until the person detaches or the session ends.
func (p *Project) Attach(ctx context.Context, name string, in *os.File, out io.Writer) (detached bool, err error) {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return false, err
	}
	detached, err = p.sessions.Attach(ctx, task.ID, in, out)
	return detached, p.explain(task, err)
}

// WaitForState returns once a task's session is in one of the states, and fails if it ends in another.
func (p *Project) WaitForState(ctx context.Context, name string, states []schema.SessionState) (Task, error) {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return Task{}, err
	}
	if _, err := p.sessions.Wait(ctx, task.ID, func(r session.Record) bool { return slices.Contains(states, r.State) }); err != nil {
		return Task{}, p.explain(task, err)
	}
	return p.task(ctx, task.ID)
}

// WaitForColumn returns once a card is in a column, and the move that put it there has finished.
func (p *Project) WaitForColumn(ctx context.Context, name, columnName string) (Task, error) {
	found, err := p.find(ctx, name)
	if err != nil {
		return Task{}, err
	}
	err = p.store.Await(ctx, func(b *gitboard.Board) (bool, error) {
		column, err := b.Columns.Find(columnName)
		if err != nil {
			return false, err
		}
		task, err := b.Find(string(found.ID))
		return err == nil && b.Columns.Of(task.Column).Is(column), err
	})
	if err != nil {
		return Task{}, err
	}
	if err := p.finishHandover(ctx, found.ID); err != nil { // it also waits for the task's lock
		return Task{}, err
	}
	return p.task(ctx, found.ID)
}

// Activity records what an agent says it is doing. With no name, the agent is the one that runs this command.
func (p *Project) Activity(ctx context.Context, name string, activity session.Activity, message string) error {
	if len(message) > schema.MaxTextBytes {
		return errors.New("the message is over the limit of 1 MiB; shorten it")
	}
	if name == "" {
		name = os.Getenv(session.EnvTaskID)
		if name == "" {
			return fmt.Errorf("%s is not set, so this is not an agent's session; name the task with --task", session.EnvTaskID)
		}
	}
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return err
	}
	return p.explain(task, p.sessions.Report(ctx, task.ID, activity, message))
}
