package task

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/land"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Answer is a person's yes or no to what a task waits for.
type Answer struct {
	Task    string
	Approve bool
	Reason  string
	// Commit commits the uncommitted files of a task that the answer lands.
	Commit bool
}

// meaning is an Answer as a command, a verdict and an event.
type meaning struct {
	op      schema.Op
	verdict schema.Verdict
	event   schema.EventKind
}

func (a Answer) meaning() meaning {
	if a.Approve {
		return meaning{op: schema.OpApprove, verdict: schema.Success, event: schema.Approved}
	}
	return meaning{op: schema.OpReject, verdict: schema.Failure, event: schema.Rejected}
}

// Answered is what came of an Answer.
type Answered struct {
	engine.Moved
	// Request is set if the answer was to that, and not to a gate.
	Request *local.DeleteRequest
	// Landed is set if the answer has landed the task, or opened its pull request. With an error, it is the landing
	// that stopped, if one did.
	Landed *land.LandedTask
}

// Subject says what an Answer is to, where a task waits for both.
type Subject string

// An answer passes a gate, or decides an agent's request to delete the task.
const (
	GateSubject   Subject = "gate"
	DeleteSubject Subject = "delete"
)

// Answer passes a card through its gate, or decides an agent's request to delete it.
func (s *Service) Answer(ctx context.Context, answer Answer, subject Subject) (Answered, error) {
	verb := answer.meaning().op
	if err := s.Caller.NeedsPerson(verb.Action()); err != nil {
		return Answered{}, err
	}
	found, err := s.Board.Find(ctx, answer.Task)
	if err != nil {
		return Answered{}, err
	}
	task, err := s.Cards.Task(ctx, found.ID)
	if err != nil {
		return Answered{}, err
	}
	request, err := s.Requests.Of(task.ID)
	s.Notices.Warn(err) // a damaged request must not close the gate

	column, err := s.columnOf(ctx, found.Card)
	if err != nil {
		return Answered{}, err
	}
	atGate := task.Stage == view.AtGate || column.Land && task.Stage != view.Heading
	switch {
	case atGate && request != nil && subject == "":
		return Answered{}, fmt.Errorf("task %s waits at the gate %s, and %s also asks to delete it; "+
			"say which you %s with --gate or --delete",
			task.ShortID, task.Column, request.Agent, verb)
	case request != nil && subject != GateSubject:
		answered, err := s.answerRequest(ctx, *request, answer)
		return Answered{Moved: engine.Moved{Task: answered}, Request: request}, err
	case atGate && subject != DeleteSubject && column.Land:
		return s.answerOffer(ctx, task, column, answer)
	case atGate && subject != DeleteSubject:
		moved, err := s.passGate(ctx, task.ID, answer)
		if err == nil {
			s.mentionAutoLand(ctx, moved.Task)
		}
		return Answered{Moved: moved}, err
	}
	return Answered{}, schema.Errorf("task %s has nothing to %s in %s; %s lists what waits for you",
		task.ShortID, verb, task.Column, schema.OpStatus.Action())
}

func (s *Service) answerRequest(ctx context.Context, request local.DeleteRequest, answer Answer) (view.Task, error) {
	if answer.Approve {
		return s.delete(ctx, string(request.Task), false)
	}
	comment := fmt.Sprintf("Rejected the request of %s to delete this task. %s", request.Agent, answer.Reason)
	task, err := s.Agent.Comment(ctx, string(request.Task), comment)
	if err != nil {
		return task, err
	}
	return task, s.Requests.Remove(request.Task)
}

func (s *Service) passGate(ctx context.Context, id schema.TaskID, answer Answer) (engine.Moved, error) {
	// With the lock held, nobody drops the pending move before the answer is on the board.
	held, err := s.TaskLocks.Take(id)
	if err != nil {
		return engine.Moved{}, err
	}
	defer held.Release()
	task, err := s.Board.Find(ctx, string(id))
	if err != nil {
		return engine.Moved{}, err
	}
	holds, err := s.Waits.HeldBack(ctx, task.Card)
	if err != nil {
		return engine.Moved{}, err
	}
	mustWait := len(holds) > 0
	// From To Do, the clone that runs the card's workflow moves it.
	if mustWait && task.Column.Role != schema.RoleTodo {
		if err := s.Pending.Add(local.PendingMove, id); err != nil {
			return engine.Moved{}, err
		}
	}
	draft := func(d *gitboard.Draft) error { return draftAnswer(d, id, answer, mustWait) }
	moved, err := s.Engine.MoveHeld(ctx, held, engine.Change{Task: id, Draft: draft})
	if err == nil && mustWait {
		s.Notices.Infof("It moves on by itself, but first waits for %s.", holds[0])
	}
	return moved, err
}

// draftAnswer records where the answer sends the card, and moves it there unless it must wait.
func draftAnswer(d *gitboard.Draft, id schema.TaskID, answer Answer, mustWait bool) error {
	meaning := answer.meaning()
	card := d.Current(id).Card
	gate := d.Columns.Of(card.Column)
	if gate.Kind != schema.KindGate && !gate.Land {
		return fmt.Errorf("%s has just left the gate for %s", d.Describe(card), gate.Name)
	}
	name, key := gate.Edge(meaning.verdict)
	if name == "" || name == gate.Name {
		return fmt.Errorf("cannot %s: %s has no %s column, so the card stays; give it one, or move the card",
			meaning.op, gate.Name, key)
	}
	to, err := d.Columns.Find(name)
	if err != nil {
		return err
	}
	to = d.OnRoute(card, to)
	if err := d.Head(id, meaning.event, to, answer.Reason); err != nil {
		return err
	}
	if mustWait {
		return nil
	}
	if answer.Reason != "" {
		if err := d.Comment(id, answer.Reason); err != nil {
			return err
		}
	}
	return d.Move(id, to, gitboard.Place{})
}
