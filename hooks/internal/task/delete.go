package task

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Deletion is a task that was deleted, or that an agent has asked to delete.
type Deletion struct {
	view.Task
	// AwaitsApproval is true while the task is still on the board.
	AwaitsApproval bool `json:"awaitsApproval"`
}

// Delete takes a task off the board, stops its agent and removes its worktree.
// Its work stays in git, unless force asks for the branch and rescue to go too.
// An agent other than the super agent only asks for it.
func (s *Service) Delete(ctx context.Context, name string, force bool) (Deletion, error) {
	if force {
		if err := s.Caller.NeedsPerson(schema.OpDelete.Action().With("force", "")); err != nil {
			return Deletion{}, err
		}
	}
	if s.Caller.IsAgent() && s.Caller.Agent != s.Config.Agent.Super {
		task, err := s.askToDelete(ctx, name)
		return Deletion{Task: task, AwaitsApproval: true}, err
	}
	task, err := s.delete(ctx, name, force)
	return Deletion{Task: task}, err
}

func (s *Service) delete(ctx context.Context, name string, force bool) (view.Task, error) {
	var removed removal
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		// A task that is deleted already may still have a session, a worktree or a branch here.
		if task.Deleted && (force || s.Cards.InUse(task.ID)) {
			removed = removal{task: task.ID}
			return nil
		}
		removed, err = draftRemoval(d, task.Card, "was deleted")
		return err
	})
	if err != nil {
		return view.Task{}, err
	}
	if err := s.finishRemoval(ctx, removed, force); err != nil {
		return view.Task{}, err
	}
	return s.Cards.ChangedTask(ctx, removed.task)
}

// removal is a task's leaving the board. Every command that removes one calls draftRemoval, and then finishRemoval.
type removal struct {
	task schema.TaskID
	// canceled describes the tasks that were cancelled with it.
	canceled []string
}

// draftRemoval deletes a task. fate says what became of it, for the tasks that are cancelled with it.
func draftRemoval(d *gitboard.Draft, card gitboard.Card, fate string) (removal, error) {
	removed := removal{task: card.ID}
	// Otherwise its workflow would start them without what they wait for.
	if _, enrolled := d.WorkflowOf(card); enrolled && d.Columns.Of(card.Column).Role != schema.RoleDone {
		for _, other := range d.Dependents(card.ID) {
			if err := draftCancel(d, other.ID, fmt.Sprintf("It waited for %s, which %s.", card.ID, fate)); err != nil {
				return removed, err
			}
			removed.canceled = append(removed.canceled, d.Describe(other))
		}
	}
	if err := d.Unstack(card.ID); err != nil {
		return removed, err
	}
	return removed, d.Delete(card.ID)
}

// finishRemoval gives up all that the task had in this clone.
func (s *Service) finishRemoval(ctx context.Context, removed removal, force bool) error {
	for _, other := range removed.canceled {
		s.Notices.Infof("Cancelling %s, which waits for it.", other)
	}
	s.mentionAttempts(ctx, removed.task)
	s.Notices.Warn(s.Requests.Remove(removed.task))
	s.Notices.Warn(s.Ports.Release(removed.task))
	s.Notices.Warn(s.Changes.Forget(ctx, removed.task))
	return s.Engine.WindDown(ctx, removed.task, force)
}

func (s *Service) askToDelete(ctx context.Context, name string) (view.Task, error) {
	if err := s.Caller.Require(schema.MayDelete); err != nil {
		return view.Task{}, err
	}
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	task, err := s.Cards.Task(ctx, found.ID)
	if err != nil {
		return view.Task{}, err
	}
	if asked, _ := s.Requests.Of(task.ID); asked != nil { // a damaged request is written again
		return task, nil
	}
	if err := s.Requests.Add(local.DeleteRequest{Task: task.ID, Agent: s.Caller.Agent, At: s.Now().UTC()}); err != nil {
		return view.Task{}, err
	}
	short := schema.TaskID(task.ShortID)
	body := fmt.Sprintf("%s asks to delete this task; answer with %s or %s",
		s.Caller.Agent, schema.OpApprove.On(short), schema.OpReject.On(short))
	return task, s.Inbox.Raise(ctx, task.ID, automation.CauseRequest, task.Title, body)
}
