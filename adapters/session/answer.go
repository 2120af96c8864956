package session

import (
	"context"
	"time"

	"kangentic/schema"
)

const (
	// dialogTimeout is how long a prompt's dialog may take to appear, and to close after its key.
	dialogTimeout = 10 * time.Second
	dialogPoll    = 25 * time.Millisecond

	reasonDenied = "its request was denied, and it waits to be told what to do instead"
)

// Answer gives a person's answer to one prompt, and returns when the agent has taken it. It types nothing unless the
// agent's screen shows that very prompt.
func (s *Store) Answer(ctx context.Context, task schema.TaskID, prompt schema.PromptID, permit schema.Permit) error {
	if permit != schema.PermitAllow && permit != schema.PermitDeny {
		return schema.Invalid.Errorf("answer", "%q is not an answer; use allow or deny", permit)
	}
	_, err := s.supervisors.call(ctx, task, request{Op: opAnswer, Prompt: prompt, Permit: permit}, nil)
	return err
}

// answering is one attempt to answer a prompt. Its conditions need the supervisor's lock held.
type answering struct {
	sv     *supervisor
	prompt schema.PromptID
	permit schema.Permit

	// These are set once the key is typed.
	asked   schema.Prompt
	typedAt time.Time
}

// run types nothing once the client has gone.
func (a *answering) run(gone <-chan struct{}) error {
	attach := schema.OpAttach.On(a.sv.spec.Task)
	typed, err := a.await(gone, a.tryKey)
	if err != nil {
		return err
	}
	if !typed {
		return schema.Conflict.Errorf("",
			"nothing was typed, since the agent's screen does not show that prompt in a form that is safe to answer; "+
				"%s opens its terminal", attach)
	}
	taken, err := a.await(nil, a.isTaken)
	if err != nil || taken {
		return err
	}
	a.sv.currentRun().terminal.Withdraw() // or the key could reach a later dialog
	return schema.Conflict.Errorf("", "the answer was typed, but the agent did not take it; %s opens its terminal", attach)
}

// await reports whether done came true in time, for the screen as it then was.
func (a *answering) await(cancel <-chan struct{}, done func() (bool, error)) (bool, error) {
	timeout := time.After(dialogTimeout)
	for {
		if finished, err := a.check(done); finished || err != nil {
			return finished, err
		}
		select {
		case <-time.After(dialogPoll):
		case <-timeout:
			return false, nil
		case <-cancel:
			return false, context.Canceled
		}
	}
}

func (a *answering) check(done func() (bool, error)) (bool, error) {
	sv := a.sv
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.run != nil && sv.ending == nil {
		sv.review()
	}
	return done()
}

// tryKey types the answer once the dialog has settled: until then, the hook of a newer prompt may be on its way.
func (a *answering) tryKey() (typed bool, err error) {
	sv := a.sv
	if err := a.refusal(); err != nil {
		return false, err
	}
	prompts := &sv.prompts
	if !prompts.isShown() || time.Since(prompts.shownSince) < lookSettles || sv.run.terminal.Unread() {
		return false, nil
	}
	key := prompts.keys.Deny
	if a.permit == schema.PermitAllow {
		key = prompts.keys.Allow
	}
	// The lock stays held, so no report can replace the prompt between the check and the key.
	if err := sv.run.terminal.Type([]byte(key)); err != nil {
		return false, notLive(sv.spec.Task)
	}
	a.asked = *prompts.find(a.prompt)
	prompts.removeIf(func(open openPrompt) bool { return open.ID == a.prompt })
	a.typedAt = time.Now()
	sv.tracker.answerDialog(a.permit, a.typedAt)
	sv.republish()
	sv.requestReview()
	return true, nil
}

// refusal says why the prompt cannot be answered, now or later.
func (a *answering) refusal() error {
	sv := a.sv
	record := sv.state.Record
	attach := schema.OpAttach.On(record.Task)
	show := schema.OpShow.On(record.Task)
	open := record.Prompt
	switch {
	case sv.ending != nil:
		return notLive(record.Task)
	case a.prompt != "" && open == nil:
		return schema.Conflict.Errorf("", "nothing was typed, since prompt %q is no longer open; %s says how the agent stands",
			a.prompt, show)
	case !record.needsPerson():
		return schema.Conflict.Errorf("", "the agent is %s, and waits for no answer; %s says how it stands", record.State, show)
	case open != nil && open.ID != a.prompt:
		return schema.Conflict.Errorf("", "nothing was typed, since the agent now asks something else; %s shows it", show)
	case sv.prompts.answerer == nil:
		return schema.Conflict.Errorf("", "%s can be answered only at its own terminal; %s opens that",
			sv.caps.DisplayName, attach)
	case open == nil || !open.Answerable:
		return schema.Conflict.Errorf("", "the agent waits for more than allow or deny (%s); %s opens its terminal",
			record.Reason, attach)
	}
	return nil
}

// isTaken reports whether the dialog has closed, or the agent has reported since the key.
func (a *answering) isTaken() (bool, error) {
	sv := a.sv
	if sv.ending != nil || !sv.tracker.lastEvent.Equal(a.typedAt) {
		return true, nil
	}
	_, stillShown := sv.prompts.answerer.AnswerKeys(a.asked, screenLines(sv.run.terminal.Snapshot()))
	return !stillShown, nil
}

// answerDialog is told that a dialog's key was typed. No hook says so, and a denial may end the turn with none either.
func (t *tracker) answerDialog(permit schema.Permit, at time.Time) {
	t.lastEvent = at
	t.beginTurn()
	t.sawBusy = true
	t.denied = permit == schema.PermitDeny
}
