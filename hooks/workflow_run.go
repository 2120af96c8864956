package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

const reasonWorkflowPaused = "its workflow was paused"

// StartWorkflow starts or resumes a workflow, in this clone: its tasks go to To Do, and each begins when it can.
func (p *Project) StartWorkflow(ctx context.Context, name string) (Workflow, error) {
	workflow, err := p.Workflow(ctx, name)
	if err = cmp.Or(err, p.require(schema.MayEdit)); err != nil {
		return workflow, err
	}
	if len(workflow.Tasks) == 0 {
		return workflow, fmt.Errorf("the workflow %q has no tasks; add one with `kangentic workflow add`", workflow.Title)
	}
	// The debt is checked against the board under this lock, and so cannot be dropped before the event is there.
	err = p.inTurn(workflow.ID, func(*turn) error {
		var members []schema.TaskID
		for _, member := range workflow.Tasks {
			members = append(members, member.ID)
		}
		if err := p.undertake(workflow.ID, members); err != nil {
			return err
		}
		_, err := p.update(ctx, func(d *gitboard.Draft) error {
			for _, card := range d.Members(workflow.ID) {
				if card.Column.Role == schema.RoleBacklog {
					if err := d.Move(card.ID, d.Columns.Todo(), gitboard.Place{}); err != nil {
						return err
					}
				}
			}
			return d.SetWorkflowRunning(workflow.ID, true)
		})
		return err
	})
	if err != nil {
		return workflow, err
	}
	for _, member := range workflow.Tasks {
		if s := member.Session; s != nil && s.State == schema.SessionSuspended && s.Reason == reasonWorkflowPaused {
			_, err := p.transit(ctx, change{task: member.ID, intent: transition.Spawn, record: func(*gitboard.Draft) error { return nil },
				message: automation.HeldMessage{Run: automation.NewRunID(), Text: "Your workflow was paused and is running again. Go on.", Follows: true}})
			p.warn(err)
		}
	}
	driver := p.asAutomation()
	if err := errors.Join(driver.driveWorkflow(ctx, workflow.ID), driver.moveWaiting(ctx)); err != nil {
		return workflow, err
	}
	return p.Workflow(ctx, string(workflow.ID))
}

// PauseWorkflow suspends its tasks' agents in this clone. An open run is left to finish, since stopping it would block its card.
func (p *Project) PauseWorkflow(ctx context.Context, name string) (Workflow, error) {
	workflow, err := p.Workflow(ctx, name)
	if err == nil && workflow.State != WorkflowRunning {
		err = fmt.Errorf("the workflow %q is %s, so there is nothing to pause", workflow.Title, workflow.State)
	}
	if err == nil {
		_, err = p.update(ctx, func(d *gitboard.Draft) error { return d.SetWorkflowRunning(workflow.ID, false) })
	}
	if err != nil {
		return workflow, err
	}
	for _, member := range workflow.Tasks {
		if member.Stage != InRun && !p.ownsTask(member.ID) {
			p.warn(p.inTurn(member.ID, func(*turn) error {
				return p.stopSession(ctx, member.ID, session.StopOptions{Reason: reasonWorkflowPaused})
			}))
		}
	}
	return p.Workflow(ctx, string(workflow.ID))
}

// driveWorkflow sends off each task that has not begun and waits for nothing.
func (p *Project) driveWorkflow(ctx context.Context, id schema.TaskID) error {
	return p.inTurn(id, func(*turn) error {
		var waiting, approved []gitboard.Card
		ours := false
		undertaken := p.undertaken(id)
		err := p.view(ctx, func(b *gitboard.Board) error {
			workflow, _ := b.Card(id)
			members := b.Members(id)
			ours = !workflow.Deleted && stateOf(workflow, members) == WorkflowRunning && workflow.Run.Clone == p.clone
			approved = slices.DeleteFunc(slices.Clone(members), func(card gitboard.Card) bool {
				return !slices.Contains(undertaken, card.ID) || card.Column.Role != schema.RoleTodo || !card.IsHeading()
			})
			// One that has come back to To Do since the start is left to a person.
			waiting = slices.DeleteFunc(members, func(card gitboard.Card) bool {
				return !slices.Contains(undertaken, card.ID) || card.Column.Role != schema.RoleTodo || !canStart(b, card) ||
					b.LastReturnToTodo(b.Task(card.ID)).After(workflow.Run.At) && hasBegun(b.Task(card.ID))
			})
			return nil
		})
		if err != nil || !ours {
			return cmp.Or(err, p.settle(runningWorkflow, id))
		}
		for _, card := range approved {
			err = errors.Join(err, p.owe(pendingMove, card.ID))
		}
		for _, card := range waiting {
			if holds, holdErr := p.heldBack(ctx, card); len(holds) == 0 && holdErr == nil {
				err = errors.Join(err, p.inTurn(card.ID, func(t *turn) error { return t.headOn(ctx, card.Column) }))
			} else {
				err = errors.Join(err, holdErr)
			}
		}
		return err
	})
}

func hasBegun(task *gitboard.Task) bool {
	return slices.ContainsFunc(task.Events, func(e schema.Event) bool { return e.Kind == schema.Moved && e.Role == "" })
}

// headOn sends a card that is still in from to the next column on its route.
func (t *turn) headOn(ctx context.Context, from gitboard.ColumnRef) error {
	if err := t.owe(pendingMove, t.id); err != nil {
		return err
	}
	_, err := t.update(ctx, func(d *gitboard.Draft) error {
		card := d.Current(t.id).Card
		next, err := d.Columns.Next(d.Columns.Of(card.Column))
		if err != nil || card.Column != from || card.IsHeading() {
			return err
		}
		return d.Head(t.id, schema.Deferred, d.OnRoute(card, next), "")
	})
	return err
}

// stepWorkflow follows a turn in an ordinary column whose rows have neither moved the card nor told its agent anything.
func (t *turn) stepWorkflow(ctx context.Context, column schema.Column) error {
	if t.card.Workflow == "" || t.toldAgent || t.card.IsHeading() {
		return nil
	}
	workflow, err := t.Workflow(ctx, string(t.card.Workflow))
	if err != nil || workflow.State != WorkflowRunning {
		return nil //nolint:nilerr // a workflow that was deleted moves nothing
	}
	needsPerson := func(why string) error {
		return t.raise(ctx, t.id, automation.CauseWaiting, t.card.Title, fmt.Sprintf("stays in %s until you move it: %s", column.Name, why))
	}
	lines := strings.Split(strings.TrimSpace(t.reply), "\n")
	verdict, _ := schema.ReadVerdict(t.reply)
	switch {
	case strings.HasPrefix(strings.ToLower(strings.TrimLeft(lines[len(lines)-1], "*_ ")), "needs owner:"):
		return needsPerson(lines[len(lines)-1])
	case verdict == schema.Failure:
		return needsPerson("its agent's verdict is failure")
	case verdict == "" && t.config.Judge.Agent == "":
		return needsPerson("its agent gave no verdict, and no automation.agent is set to judge the reply")
	case verdict == "":
		occasion, err := t.occasion(ctx, transition.Row{Column: column, Group: schema.GroupTurnEnd})
		if err != nil {
			return err
		}
		var finished bool
		var failure error
		condition := fmt.Sprintf("The agent has finished its work for the column %q, and asks nothing of anyone.", column.Name)
		if err := t.aside(ctx, func() { finished, failure = t.judge(ctx, condition, occasion) }); err != nil {
			return err
		} else if failure != nil {
			return needsPerson("its reply could not be judged: " + failure.Error())
		} else if !finished {
			return needsPerson("its agent's reply was judged unfinished")
		}
	}
	if err := t.headOn(ctx, t.card.Column); err != nil {
		return err
	}
	return t.proceed(ctx)
}

// Cancel moves a task to Done as one that will not be done, and with it every task that has not started and waits for it.
func (p *Project) Cancel(ctx context.Context, name, reason string) (canceled []Task, err error) {
	task, err := p.find(ctx, name)
	if err != nil {
		return nil, err
	}
	var dependents []gitboard.Card
	err = p.view(ctx, func(b *gitboard.Board) error {
		dependents = b.Dependents(task.ID)
		if b.Columns.Of(task.Column).Role == schema.RoleDone && !task.Canceled {
			return fmt.Errorf("%s is done, so it cannot be cancelled; move it back first", b.Describe(task.Card))
		}
		for _, card := range append([]gitboard.Card{task.Card}, dependents...) {
			if err := b.CheckFree(card); err != nil && p.caller.Actor != schema.ActorPerson {
				return err
			}
		}
		return nil
	})
	for _, card := range append([]gitboard.Card{task.Card}, dependents...) {
		if err != nil {
			break
		}
		var moved Moved
		moved, err = p.transit(ctx, change{task: card.ID, quiet: true, record: func(d *gitboard.Draft) error {
			if d.Current(card.ID).Canceled {
				return nil
			}
			return cmp.Or(d.Cancel(card.ID, reason), d.Move(card.ID, d.Columns[len(d.Columns)-1], gitboard.Place{}))
		}})
		canceled = append(canceled, moved.Task)
		reason = fmt.Sprintf("It waited for %s, which was cancelled.", task.ID)
	}
	return canceled, err
}
