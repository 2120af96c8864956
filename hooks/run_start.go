package hooks

import (
	"context"
	"errors"
	"fmt"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Retry says how a blocked card is run again.
type Retry struct {
	Task string
	// NoSpawn only makes it ready, for a worker.
	NoSpawn bool
	Fresh   bool
}

// Retry gives a blocked card a new run.
func (p *Project) Retry(ctx context.Context, retry Retry) (Moved, error) {
	if err := p.caller.needsPerson("retry"); err != nil {
		return Moved{}, err
	}
	task, err := p.find(ctx, retry.Task)
	if err != nil {
		return Moved{}, err
	}
	intent := transition.Spawn
	if retry.NoSpawn {
		intent = transition.NoSpawn
	}
	return p.transit(ctx, change{task: task.ID, intent: intent, fresh: retry.Fresh, retry: true, record: func(d *gitboard.Draft) error {
		card := d.Current(task.ID).Card
		column := d.Columns.Of(card.Column)
		if card.Run.State != gitboard.Blocked {
			return fmt.Errorf("%s is not blocked, so there is nothing to retry; `kangentic show %s` says how it stands", d.Describe(card), d.ShortID(card.ID))
		} else if retry.NoSpawn {
			return d.Requeue(task.ID)
		} else if !column.Runs() {
			return fmt.Errorf("nothing runs in %s; move the card to a column where something does", column.Name)
		}
		return nil
	}})
}

// startsRun reports whether the move opens a run.
func (t *transit) startsRun() bool { return t.to.Runs() && t.step(transition.StartSession) != nil }

// checkRun refuses a run before anything is changed, and finds who carries it out.
func (t *transit) checkRun(ctx context.Context, launch transition.Launch) (err error) {
	if t.runRefusal != nil {
		return t.runRefusal
	}
	if t.to.Kind == schema.KindScript {
		if err = session.Supported(); err == nil {
			t.installation, err = t.scriptRunner()
		}
		return err
	}
	if err := t.detect(ctx, launch); err != nil {
		return err
	}
	return checkRunner(t.installation, t.definition.Access)
}

// holdStart keeps other commands from taking the run for dead before its session is there.
func (t *transit) holdStart() (release func(), err error) {
	if release, err = private.Share(t.startLockPath(t.id)); err != nil {
		return nil, err
	}
	if err := t.owe(openRun, t.id); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// specifyRun ties a session to the run.
func (t *transit) specifyRun(spec *session.Spec) error {
	spec.Run = t.opened
	spec.Timeout = t.to.Timeout()
	spec.StaleAfter = 0
	if t.to.Kind == schema.KindScript {
		return t.writeScriptJob()
	}
	spec.Access = t.definition.Access
	return nil
}

// blockUnstarted is for a run that was opened and whose session could not be started.
func (t *transit) blockUnstarted(ctx context.Context, cause error) error {
	return errors.Join(cause, t.blockRun(ctx, t.id, t.opened, func(schema.EventID) string { return "its run could not start: " + cause.Error() }))
}
