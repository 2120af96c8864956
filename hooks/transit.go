package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"kangentic/adapters"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
	"kangentic/worktrees"
)

// change is a command that can put a card in a column: add, move, spawn, resume, undo, or an automation's move.
type change struct {
	task  schema.TaskID
	isNew bool
	// record drafts the command's events. It runs once to plan, and again under the lock to record.
	record      func(*gitboard.Draft) error
	attachments [][]byte

	intent   transition.Intent
	reorders bool
	agent    schema.AgentName
	// base is the branch to cut a new worktree from, if not the default.
	base        schema.Branch
	here, fresh bool
	dryRun      bool
	quiet       bool // run no automations
	// pins are those that the person is setting with this very command.
	pins schema.Pins
	// message goes with the card, to the agent in its new column.
	message automation.HeldMessage
	// since is when turns begin to count in the new column, if not on arrival.
	since time.Time
	// rest is set if the move is on the board, and only what its agent handed over is left to do.
	rest *automation.Handover
	// retry runs a blocked card, and heading makes a move that was decided before.
	retry, heading bool
	// claimed is a worker's start. With no room it is refused, since a worker keeps no card that waits.
	claimed bool
}

// Moved is a task after a command that may have changed its column.
type Moved struct {
	Task Task
	// From is empty for a new task.
	From  string
	Steps []transition.Step
	// Started is the agent that was started or queued, if one was.
	Started *transition.Launch
}

// transit is the one way by which a card changes column.
type transit struct {
	*turn
	change
	from, to schema.Column
	waitsFor []string
	// ahead holds the cards that get room in the destination first.
	ahead []schema.TaskID
	steps []transition.Step

	// shift is what the move does to the agent, for those who watch.
	shift Shift

	installation adapters.Installation
	worktree     *worktrees.Worktree
	undoWorktree worktrees.Undo
	recorded     []schema.Event
	started      *transition.Launch

	// defined is the destination as its definition has it.
	defined    schema.Column
	definition schema.Definition
	setback    *schema.Event
	// runRefusal is why no run may start, should the move call for one.
	runRefusal error
	opened     schema.EventID
}

func (p *Project) transit(ctx context.Context, c change) (Moved, error) {
	turn, err := p.takeTurn(c.task)
	if err != nil {
		return Moved{}, err
	}
	defer turn.end()
	return turn.transit(ctx, c)
}

func (turn *turn) transit(ctx context.Context, c change) (Moved, error) {
	t := &transit{turn: turn, change: c}
	err := t.plan(ctx)
	if err == nil && c.dryRun {
		err = t.rehearse(ctx)
	} else if err == nil {
		err = t.run(ctx)
	}
	if full, ok := errors.AsType[gitboard.FullError](err); ok && t.isAutomatic() && !c.heading && !c.claimed && !c.dryRun {
		err = t.deferMove(ctx, full.Column)
	}
	if err != nil {
		return Moved{}, err
	}
	read := turn.changedTask
	if c.dryRun {
		read = turn.task
	}
	task, err := read(ctx, c.task)
	return Moved{Task: task, From: t.from.Name, Steps: t.steps, Started: t.started}, err
}

// isAutomatic reports whether the move is one that takes its place in line.
func (t *transit) isAutomatic() bool {
	return t.caller.Actor == schema.ActorAutomation && !t.isNew && t.rest == nil
}

// plan tries the command on a draft that is thrown away, so that a refusal comes before any work.
func (t *transit) plan(ctx context.Context) error {
	var restarted time.Time
	var to *gitboard.Column
	err := t.view(ctx, func(b *gitboard.Board) error {
		draft := b.Draft(gitboard.Author{Actor: t.caller.Actor}, time.Now())
		if before, known := b.Card(t.id); known {
			t.from = b.Columns.Of(before.Column).Column
		} else if !t.isNew {
			return fmt.Errorf("task %s has just left the board", t.id)
		}
		if t.rest != nil {
			t.from = b.Columns.Of(gitboard.ColumnRef{ID: t.rest.From}).Column
		}
		if err := t.record(draft); err != nil {
			return err
		}
		if err := t.permit(draft); err != nil {
			return err
		}
		after := draft.Current(t.id)
		to = b.Columns.Of(after.Column)
		t.card = after.Card
		t.to = to.Column
		t.waitsFor = b.Unfinished(after.Card)
		restarted = b.LastReturnToTodo(after)
		t.setback = after.Setback()
		t.runRefusal = nil
		if !t.retry {
			t.runRefusal = b.CanRun(after.Card)
		}
		return nil
	})
	if err == nil && t.isAutomatic() && t.from.ID != t.to.ID {
		t.ahead, err = t.findRoom(ctx, t.id, to)
	}
	if err != nil {
		return err
	}
	if err := t.approveOwnPins(t.card, t.pins); err != nil {
		return err
	}
	if t.memory.Worker && t.caller.Actor != schema.ActorPerson && t.intent == transition.FollowColumn {
		t.intent = transition.NoSpawn
	}
	t.fromName = t.from.Name
	t.toName = t.to.Name
	move := transition.Move{
		From: t.from, Intent: t.intent, Quiet: t.quiet, Agent: t.agent, Chosen: t.memory.Chosen, Fresh: t.fresh, Config: t.config,
	}
	move.To, move.Pins = t.allowed(t.to, t.card)
	if t.reorders && t.from.ID == t.to.ID {
		move.Intent = transition.Reorder
	}
	if t.to.Runs() {
		var unusable error
		t.definition, move.To, unusable = t.define(move.To)
		t.defined = move.To
		t.runRefusal = cmp.Or(t.runRefusal, unusable)
		move.Brief = transition.Brief(t.to, t.definition, t.setback)
	} else if t.setback != nil && t.from.Kind != "" && move.To.AutoSpawn && t.message.Run == "" {
		t.message = automation.HeldMessage{Run: automation.NewRunID(), Text: transition.Setback(t.setback), Follows: true}
	}
	records, err := t.sessions.History(t.id)
	if err != nil {
		return err
	}
	for _, r := range records {
		// A card that went back to To Do starts new conversations.
		if r.State.Live() || !r.StartedAt.Before(restarted) {
			move.Sessions = append(move.Sessions, transition.Session{
				ID: r.ID, Agent: r.Agent, Track: r.Track, State: r.State, Paused: r.Paused, Permission: r.Permission,
				Model: r.Model, Effort: r.Effort, ApprovesPlans: r.ApprovePlans, HistoryFile: r.HistoryFile, InRun: r.Run != "",
			})
		}
	}
	if count := len(move.Sessions); count > 0 && move.Sessions[count-1].Paused && move.Intent == transition.FollowColumn && move.To.AutoSpawn && !t.to.Runs() {
		t.notifyf("Its session stays paused until you run `kangentic resume %s`.", t.id)
	}
	_, hasWorktree, err := t.worktrees.Lookup(t.id)
	move.HadWorktree = len(records) > 0 || hasWorktree
	t.steps = transition.Plan(move)
	if t.rest != nil {
		t.steps = afterExit(t.steps)
	}
	if t.fresh && t.step(transition.PrepareWorktree) == nil {
		return fmt.Errorf("this move starts no agent, so it cannot start over; `kangentic spawn %s --fresh` does", t.id)
	}
	if t.heading && t.card.Workflow != "" && t.message.Run == "" && transition.LeavesAgentIdle(t.steps) {
		t.message = automation.HeldMessage{Run: automation.NewRunID(), Text: transition.NextStage(t.to)}
	}
	t.shift = t.shiftFrom(move.Sessions)
	return err
}

// allowed returns a column as the card's profile has it, and the card's pins, less whatever waits for approval.
func (p *Project) allowed(plain schema.Column, card gitboard.Card) (schema.Column, schema.Pins) {
	skip := func(what string) {
		p.notifyf("warning: %s came through git or from an agent, and is skipped until you approve it with `kangentic apply`", what)
	}
	profiles := p.layout.Layout.Profiles
	column := transition.UnderProfile(plain, p.layout.Layout, card.Pins[schema.PinProfile])
	pins := maps.Clone(card.Pins)
	if column.PermissionMode == schema.PermissionBypass {
		risk := layout.BypassRisk(plain)
		if plain.PermissionMode != schema.PermissionBypass {
			at := slices.IndexFunc(profiles, func(profile schema.Profile) bool { return profile.ID == card.Pins[schema.PinProfile] })
			risk = layout.ProfileBypassRisk(profiles[at], plain)
		}
		if !p.layout.Allows(risk) {
			column.PermissionMode = ""
			skip("bypassPermissions in " + column.Name)
		}
	}
	if column.PlanApproval == schema.PlanAutomatic && !p.layout.Allows(layout.PlanRisk(plain)) {
		column.PlanApproval = schema.PlanManual
		skip("automatic plan approval in " + column.Name)
	}
	if mode := schema.PermissionMode(pins[schema.PinPermission]); mode != "" && column.Role == "" {
		widens := transition.Narrower(cmp.Or(column.PermissionMode, p.config.Agent.PermissionMode), mode)
		if !slices.Contains(schema.PermissionModes(), mode) {
			delete(pins, schema.PinPermission) // a later release's
		} else if widens && !p.layout.Approved(layout.PinRisk(card.ID, card.Title, mode)) {
			delete(pins, schema.PinPermission)
			skip(fmt.Sprintf("this task's %s mode", mode))
		}
	}
	return column, pins
}

// rehearse fills the steps in with what the agent would be told, and which rows would be skipped.
func (t *transit) rehearse(ctx context.Context) error {
	if refusal := t.checkStart(ctx); refusal != nil {
		t.notify("warning: the move would be refused: " + refusal.Error())
	}
	foreseen, err := t.worktrees.Foresee(t.id, t.card.Title)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(t.steps, func(s transition.Step) bool { return s.Action == transition.PrepareWorktree }) {
		t.worktreePath = foreseen.Path
		t.card.Branch = cmp.Or(t.card.Branch, foreseen.Branch)
	}
	for i := range t.steps {
		step := &t.steps[i]
		message := ""
		if step.Row != nil {
			occasion, err := t.occasion(ctx, *step.Row)
			if err != nil {
				return err
			}
			row := step.Row.Automation
			step.Row.Skip = t.obstacle(*step.Row, occasion)
			switch {
			case step.Row.Skip != "":
				step.Description += fmt.Sprintf("; %q is skipped: %s", row.Name, step.Row.Skip)
			case row.Type == schema.AutomationRunScript && occasion.Variables["worktreePath"] == "":
				step.Description += "; it " + inMainCheckout
			case row.Condition.Agent != "":
				step.Description += fmt.Sprintf("; %q runs only if %s judges that %q", row.Name, t.config.Judge.Agent, row.Condition.Agent)
				fallthrough
			default:
				message = occasion.Variables.Text(row.Message)
			}
		}
		if step.Action == transition.KeepSession && t.to.MaxAgents > 0 {
			step.Description += fmt.Sprintf("; if %s has %s already, stop it and queue it", t.to.Name, gitboard.Count(t.to.MaxAgents, "agent"))
		}
		if step.Action == transition.StartSession {
			variables, err := t.variables(ctx)
			if err != nil {
				return err
			}
			step.Prompt, step.Messages = step.Launch.Opening(variables, message)
			if step.Launch.Resume != "" {
				step.Prompt = ""
			}
		}
		if message != "" && (step.Launch == nil || !step.Launch.JoinsMessage) {
			step.Messages = append(step.Messages, message)
		}
	}
	return nil
}
