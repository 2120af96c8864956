package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
	"kangentic/worktrees"
)

const (
	// exitLimit is for all of a column's exit rows together: the person is waiting for the move.
	exitLimit = time.Minute
	// maxChain is how many moves in a row a card makes with no person taking part.
	maxChain = 20
)

func (t *transit) step(action transition.Action) *transition.Step {
	if at := slices.IndexFunc(t.steps, func(s transition.Step) bool { return s.Action == action }); at >= 0 {
		return &t.steps[at]
	}
	return nil
}

// run carries out the steps. If the agent cannot be started, it takes back those that came before.
func (t *transit) run(ctx context.Context) error {
	if err := t.check(ctx); err != nil {
		return err
	}
	if t.startsRun() {
		release, err := t.holdStart()
		if err != nil {
			return err
		}
		defer release()
	}
	defer t.announce()()
	remembered := *t.memory
	t.arrival = "" // until this move is recorded
	exits, cancel := context.WithTimeoutCause(ctx, exitLimit, errors.New("a column's exit rows get one minute together"))
	defer cancel()
	arrived := false
	for _, step := range t.steps {
		stepCtx := ctx
		leaving := step.Row != nil && step.Row.Group == schema.GroupExit
		switch {
		case leaving:
			stepCtx = exits
		case t.arrival != "" && !arrived:
			arrived = true
			t.arrive()
		}
		if t.arrival != "" && step.Action != transition.RunRow {
			stepCtx = context.WithoutCancel(ctx) // an interrupt must not leave half a move
		}
		if step.Action == transition.StopSession && t.arrival != "" && t.insideOwnSession(t.id) {
			return t.handOver(automation.Handover{From: t.from.ID, Arrival: t.arrival, Intent: t.intent, Message: t.message})
		}
		err := t.do(stepCtx, step)
		switch {
		case err == nil:
		case errors.Is(err, errSuperseded):
			t.notify("The card was moved again meanwhile, so the rest of this move was dropped.")
			return nil
		case t.opened != "" && (step.Action != transition.StartSession || t.heading || t.from.ID == t.to.ID):
			return errors.Join(t.blockUnstarted(context.WithoutCancel(ctx), err), t.remember())
		case t.arrival != "" && (step.Action != transition.StartSession || t.heading):
			return errors.Join(t.partly(err), t.remember())
		default:
			*t.memory = remembered
			return errors.Join(err, t.takeBack(context.WithoutCancel(ctx)))
		}
	}
	if !arrived {
		t.arrive()
	}
	t.warn(t.mentionGate(ctx))
	if t.message.Run != "" {
		t.passOn(context.WithoutCancel(ctx), t.message)
	}
	if err := t.remember(); err != nil {
		return t.partly(err)
	}
	return nil
}

// partly words a failure that came after the move was recorded.
func (t *transit) partly(err error) error {
	return fmt.Errorf("the card is in %s, but %w", t.to.Name, err)
}

// check refuses, before anything is changed, what would fail later.
func (t *transit) check(ctx context.Context) error {
	author, err := t.author()
	if err != nil {
		return err
	}
	moves := t.from.ID != t.to.ID && t.rest == nil
	switch {
	case author.Actor == schema.ActorPerson:
		t.memory.Chain = 0
		t.memory.Worker = false
	case moves && t.memory.Chain >= maxChain:
		return t.stopChain(ctx)
	case moves:
		t.memory.Chain++
	}
	t.worthRemembering = t.worthRemembering || len(t.steps) > 1
	return t.checkStart(ctx)
}

func (t *transit) checkStart(ctx context.Context) error {
	start := t.step(transition.StartSession)
	if start == nil {
		return nil
	}
	if err := t.require(schema.MayEdit); err != nil { // a resume makes no event to check
		return err
	}
	if err := t.caller.needsPerson("spawn"); err != nil && t.to.Kind == schema.KindGate {
		return err
	}
	if limits := t.limits(); limits.Reject && t.step(transition.StopSession) == nil {
		if room, err := session.HasRoom(limits); !room {
			return cmp.Or(err, t.errFull())
		}
	}
	if t.to.Runs() {
		return t.checkRun(ctx, *start.Launch)
	}
	return t.detect(ctx, *start.Launch)
}

func (t *transit) errFull() error {
	return fmt.Errorf("there is no room for another agent (the limit is %d, and queued ones go first), and agent.queueOverflow is reject; "+
		"pause one, or raise agent.maxConcurrentSessions", t.config.Agent.MaxSessions)
}

var errChain = errors.New("automatic moves in a row")

// stopChain says on the card why it stays. The count goes on, so that it says so once.
func (t *transit) stopChain(ctx context.Context) error {
	stopped := fmt.Errorf("stopped in %s after %d %w, the next being to %s; move the card or send its agent a message to go on, "+
		"and give the row that loops a maxRuns", t.from.Name, maxChain, errChain, t.to.Name)
	if t.heading {
		return fmt.Errorf("it has made %d %w", maxChain, errChain)
	}
	t.memory.Chain++
	if t.memory.Chain > maxChain+1 {
		return stopped
	}
	_, err := t.update(ctx, func(d *gitboard.Draft) error { return d.Comment(t.id, "This card was "+stopped.Error()+".") })
	return errors.Join(stopped, err, t.memory.Save())
}

func (t *transit) detect(ctx context.Context, launch transition.Launch) (err error) {
	if err = session.Supported(); err == nil {
		t.installation, err = catalogOf(t.config).Detect(ctx, launch.Agent)
	}
	return err
}

// arrive begins the card's visit. It comes after the exit rows, whose turns belong to the old column.
func (t *transit) arrive() {
	m := t.memory
	if (t.from.ID == t.to.ID || t.rest != nil) && m.Visit.Column == t.to.ID {
		return
	}
	m.Handover = nil
	m.Visit = automation.Visit{Column: t.to.ID, From: t.from.Name, Since: t.since}
	if t.since.IsZero() {
		m.Visit.Since = time.Now()
	}
	if t.from.Role == schema.RoleDone {
		m.Runs = map[automation.RowKey]int{}
	}
	if t.to.Unstarted() {
		m.Chosen = ""
	}
	m.Held = slices.DeleteFunc(m.Held, func(held automation.HeldMessage) bool {
		dropped := !held.Follows || t.to.Role != ""
		if dropped {
			t.logOutcome(held.Run, automation.Skipped, "the card moved on before an agent could take the message")
		}
		return dropped
	})
}

func (t *transit) do(ctx context.Context, step transition.Step) error {
	switch step.Action {
	case transition.PrepareWorktree:
		return t.prepareWorktree(ctx)
	case transition.Record:
		return t.recordEvents(ctx, step.Unpin)
	case transition.RunRow:
		t.awaitsAnswers = step.Row.Group == schema.GroupExit
		_, err := t.runRow(ctx, *step.Row)
		return err
	case transition.StopSession:
		options := session.StopOptions{Reason: "moved to " + t.to.Name, HoldSlot: t.step(transition.StartSession) != nil}
		return t.stopSession(ctx, t.id, options)
	case transition.ReleaseWorktree:
		return t.releaseWorktree(ctx, t.id, worktrees.ReleaseOptions{DeleteBranch: step.DeleteBranch}, t.to.Role == schema.RoleDone)
	case transition.StartSession:
		return t.startSession(ctx, *step.Launch, step.Row)
	case transition.KeepSession:
		if record, _, _ := t.sessions.Latest(t.id); record.Permission == schema.PermissionPlan && step.Launch.Permission != schema.PermissionPlan {
			t.notifyf("The agent stays in plan mode until you approve its plan, or `kangentic pause` and `resume` it.")
		}
		return t.keepSession(ctx, *step.Launch)
	}
	return fmt.Errorf("unknown step %q", step.Action)
}

func (t *transit) recordEvents(ctx context.Context, unpin []schema.Pin) (err error) {
	var arrival, opened schema.EventID
	t.recorded, err = t.update(ctx, func(d *gitboard.Draft) error {
		if err := t.record(d); err != nil {
			return err
		}
		if len(t.ahead) > 0 {
			if err := checkRoom(d.Board, d.Columns.Of(d.Current(t.id).Column), t.ahead); err != nil {
				return err
			}
		}
		cleared := schema.Pins{}
		for _, pin := range unpin {
			cleared[pin] = ""
		}
		err := d.Edit(t.id, gitboard.Edit{Pins: cleared})
		// After a handover, the process that starts the session opens the run.
		if err == nil && t.startsRun() && !t.insideOwnSession(t.id) {
			opened, err = d.StartRun(t.id, t.retry, t.memory.Worker)
		}
		if err == nil && t.worktree != nil && t.worktree.Branch != "" {
			err = d.Bind(t.id, t.worktree.Branch, t.worktree.Base)
		}
		t.card = d.Current(t.id).Card
		arrival = d.Current(t.id).Arrival()
		return err
	}, t.attachments...)
	if err == nil {
		t.arrival = arrival
		t.opened = opened
	}
	return err
}

func (t *transit) prepareWorktree(ctx context.Context) error {
	request := worktrees.Request{
		Task: t.id, Title: t.card.Title, Branch: t.card.Branch, Base: t.card.Base,
		DefaultBases: t.defaultBases(), Fresh: t.fresh, Here: t.here,
	}
	if request.Branch == "" {
		request.Base = cmp.Or(t.card.Base, t.base)
	} else if t.fresh {
		request.Base = t.base
	}
	if t.card.Branch != "" && t.card.StartedIn != t.clone {
		request.StartedBy = cmp.Or(string(t.card.StartedBy), "whoever started it")
	}
	worktree, undo, err := t.worktrees.Ensure(ctx, request)
	if err != nil {
		return err
	}
	t.worktree = &worktree
	t.undoWorktree = undo
	if t.fresh && worktree.Branch != "" {
		t.notifyf("It starts over on branch %s.", worktree.Branch)
	}
	return nil
}

func (p *Project) defaultBases() []schema.Branch {
	return slices.DeleteFunc([]schema.Branch{p.layout.Layout.DefaultBaseBranch, p.config.Git.DefaultBaseBranch, p.layout.Branch},
		func(branch schema.Branch) bool { return branch == "" })
}

func (t *transit) takeBack(ctx context.Context) (err error) {
	if len(t.recorded) > 0 {
		if _, err = t.update(ctx, func(d *gitboard.Draft) error { return d.Revoke(t.recorded) }); err != nil {
			// The worktree stays too, since the card names its branch.
			return t.partly(fmt.Errorf("has no agent until `kangentic spawn %s`, since the move cannot be taken back: %w", t.id, err))
		}
	}
	if t.undoWorktree != nil {
		err = errors.Join(err, t.undoWorktree(ctx))
	}
	if t.memory.Exists() {
		err = errors.Join(err, t.memory.Save())
	}
	return err
}
