package hooks

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Answer is a person's yes or no to what a task waits for.
type Answer struct {
	Task    string
	Approve bool
	Reason  string
}

func (a Answer) words() (verb string, verdict schema.Verdict, kind schema.EventKind) {
	if a.Approve {
		return "approve", schema.Success, schema.Approved
	}
	return "reject", schema.Failure, schema.Rejected
}

// Answered is what came of an Answer.
type Answered struct {
	Moved
	// Request is set if the answer was to that, and not to a gate.
	Request *DeleteRequest
}

// Subject says what an Answer is to, where a task waits for both.
type Subject string

// The subjects.
const (
	GateSubject   Subject = "gate"
	DeleteSubject Subject = "delete"
)

// Answer passes a card through its gate, or decides an agent's request to delete it.
func (p *Project) Answer(ctx context.Context, answer Answer, subject Subject) (Answered, error) {
	verb, _, _ := answer.words()
	if err := p.caller.needsPerson(verb); err != nil {
		return Answered{}, err
	}
	task, err := p.Show(ctx, answer.Task)
	atGate := task.Stage == AtGate
	switch {
	case err != nil:
		return Answered{}, err
	case atGate && task.DeleteRequest != nil && subject == "":
		return Answered{}, fmt.Errorf("task %s waits at the gate %s, and %s also asks to delete it; say which you %s with --gate or --delete",
			task.ShortID, task.Column, task.DeleteRequest.Agent, verb)
	case task.DeleteRequest != nil && subject != GateSubject:
		answered, err := p.answerRequest(ctx, *task.DeleteRequest, answer)
		return Answered{Moved{Task: answered}, task.DeleteRequest}, err
	case atGate && subject != DeleteSubject:
		moved, err := p.passGate(ctx, task.ID, answer)
		return Answered{Moved: moved}, err
	}
	return Answered{}, fmt.Errorf("task %s has nothing to %s in %s; `kangentic status` lists what waits for you", task.ShortID, verb, task.Column)
}

func (p *Project) passGate(ctx context.Context, id schema.TaskID, answer Answer) (Moved, error) {
	verb, verdict, kind := answer.words()
	t, err := p.takeTurn(id) // so that the debt is not settled before the answer is on the board
	if err != nil {
		return Moved{}, err
	}
	defer t.end()
	task, err := p.find(ctx, string(id))
	if err != nil {
		return Moved{}, err
	}
	holds, err := p.heldBack(ctx, task.Card)
	if err == nil && len(holds) > 0 && task.Column.Role != schema.RoleTodo { // from To Do, the clone that runs its workflow moves it
		err = p.owe(pendingMove, id)
	}
	if err != nil {
		return Moved{}, err
	}
	moved, err := t.transit(ctx, change{task: id, record: func(d *gitboard.Draft) error {
		card := d.Current(id).Card
		gate := d.Columns.Of(card.Column)
		edge, key := gate.Edge(verdict)
		if gate.Kind != schema.KindGate {
			return fmt.Errorf("%s has just left the gate for %s", d.Describe(card), gate.Name)
		} else if edge == "" || edge == gate.Name {
			return fmt.Errorf("cannot %s: %s has no %s column, so the card stays; give it one, or move the card", verb, gate.Name, key)
		}
		to, err := d.Columns.Find(edge)
		if err != nil {
			return err
		}
		to = d.OnRoute(card, to)
		if err := d.Head(id, kind, to, answer.Reason); err != nil || len(holds) > 0 {
			return err
		}
		if answer.Reason != "" {
			err = d.Comment(id, answer.Reason)
		}
		return cmp.Or(err, d.Move(id, to, gitboard.Place{}))
	}})
	if err == nil && len(holds) > 0 {
		p.notifyf("It moves on by itself, but first waits for %s.", holds[0])
	}
	return moved, err
}
