package hooks

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

const maxWorkflowTasks = 100

// WorkflowEdit makes a workflow, or changes one, all at once or not at all.
type WorkflowEdit struct {
	// Workflow is empty for a new one.
	Workflow     string
	Title, Brief *string
	Tasks        []MemberEdit
	// Links and Unlinks name tasks, or the Key of one in Tasks.
	Links, Unlinks []WorkflowLink
	Remove         []string
}

// MemberEdit adds a task to a workflow: an Existing one, or else a new one.
type MemberEdit struct {
	Key, Existing      string
	Title, Description string
	Priority           schema.Priority
	Labels             []schema.Label
	// Route is nil to leave a member's as it is.
	Route *gitboard.Route
}

// WorkflowLink says that Blocked waits for Blocker.
type WorkflowLink struct{ Blocker, Blocked string }

// EditWorkflow also starts the new tasks that can start, if the workflow runs in this clone.
func (p *Project) EditWorkflow(ctx context.Context, edit WorkflowEdit) (Workflow, error) {
	if len(edit.Tasks) > maxWorkflowTasks {
		return Workflow{}, fmt.Errorf("that is %d tasks, and the limit is %d at a time", len(edit.Tasks), maxWorkflowTasks)
	}
	var id schema.TaskID
	events, err := p.update(ctx, func(d *gitboard.Draft) (err error) {
		if id, err = edit.head(d); err != nil {
			return err
		}
		w := workflowDraft{d, id, map[string]schema.TaskID{}}
		for _, member := range edit.Tasks {
			err = cmp.Or(err, w.add(member))
		}
		for _, link := range edit.Unlinks {
			err = cmp.Or(err, w.link(link, false))
		}
		for _, link := range edit.Links {
			err = cmp.Or(err, w.link(link, true))
		}
		for _, name := range edit.Remove {
			if member, findErr := w.member(name); cmp.Or(err, findErr) != nil {
				return cmp.Or(err, findErr)
			} else if err = d.Enroll(member, "", nil); err != nil {
				return err
			}
		}
		return err
	})
	if err == nil && len(p.undertaken(id)) > 0 {
		var added []schema.TaskID
		for _, e := range events {
			if e.Kind == schema.Enrolled {
				added = append(added, e.Task)
			}
		}
		err = p.inTurn(id, func(*turn) error { return p.undertake(id, added) })
		err = cmp.Or(err, p.asAutomation().driveWorkflow(ctx, id), p.asAutomation().moveWaiting(ctx))
	}
	if err != nil {
		return Workflow{}, err
	}
	return p.Workflow(ctx, string(id))
}

func (edit WorkflowEdit) head(d *gitboard.Draft) (schema.TaskID, error) {
	none := new(string)
	if edit.Workflow == "" {
		return d.AddWorkflow(*cmp.Or(edit.Title, none), *cmp.Or(edit.Brief, none))
	}
	workflow, err := d.FindWorkflow(edit.Workflow)
	if err != nil {
		return "", err
	}
	return workflow.ID, d.Edit(workflow.ID, gitboard.Edit{Title: edit.Title, Description: edit.Brief})
}

type workflowDraft struct {
	*gitboard.Draft
	id   schema.TaskID
	keys map[string]schema.TaskID
}

func (w workflowDraft) find(name string) (schema.TaskID, error) {
	if id := w.keys[name]; id != "" {
		return id, nil
	}
	task, err := w.Find(name)
	if err != nil {
		return "", err
	}
	return task.ID, nil
}

func (w workflowDraft) member(name string) (schema.TaskID, error) {
	id, err := w.find(name)
	if err == nil && w.Current(id).Workflow != w.id {
		err = fmt.Errorf("%s is not in the workflow %q; add it first", w.Describe(w.Current(id).Card), w.Current(w.id).Title)
	}
	return id, err
}

// add keeps a new task in the backlog until the workflow starts.
func (w workflowDraft) add(member MemberEdit) (err error) {
	var id schema.TaskID
	started := w.Current(w.id).Run.State != ""
	if member.Existing != "" {
		id, err = w.find(member.Existing)
	} else {
		id, err = w.Add(gitboard.NewTask{
			Title: member.Title, Description: member.Description, Priority: member.Priority, Labels: member.Labels,
			Column: map[bool]*gitboard.Column{false: gitboard.Backlog()}[started],
		})
	}
	if err != nil {
		return err
	}
	if w.keys[member.Key] != "" {
		return fmt.Errorf("the key %q stands twice; give each task its own", member.Key)
	} else if member.Key != "" {
		w.keys[member.Key] = id
	}
	card := w.Current(id).Card
	if member.Route != nil {
		card.Skips, err = w.Columns.Skips(*member.Route)
	}
	if err == nil && started && card.Column.Role == schema.RoleBacklog {
		err = w.Move(id, w.Columns.Todo(), gitboard.Place{})
	}
	return cmp.Or(err, w.Enroll(id, w.id, card.Skips))
}

func (w workflowDraft) link(link WorkflowLink, holds bool) error {
	blocker, blockerErr := w.find(link.Blocker)
	blocked, err := w.member(link.Blocked)
	if err := cmp.Or(blockerErr, err); err != nil {
		return err
	}
	card := w.Current(blocked).Card
	if !holds {
		return w.Edit(blocked, gitboard.Edit{RemoveAfter: []schema.TaskID{blocker}})
	} else if !w.Columns.Of(card.Column).Unstarted() {
		return fmt.Errorf("%s has started, so it is too late for it to wait; move it back to %s first", w.Describe(card), w.Columns.Todo().Name)
	}
	return w.Edit(blocked, gitboard.Edit{AddAfter: []schema.TaskID{blocker}})
}

// DeleteWorkflow leaves its tasks and their links as they are, and returns it as it was.
func (p *Project) DeleteWorkflow(ctx context.Context, name string) (Workflow, error) {
	workflow, err := p.Workflow(ctx, name)
	if err == nil {
		_, err = p.update(ctx, func(d *gitboard.Draft) error { return d.Delete(workflow.ID) })
	}
	return workflow, err
}

// workflowElement tells a member's agent what the whole is for.
func (p *Project) workflowElement(ctx context.Context, card gitboard.Card) (element string, err error) {
	if card.Workflow == "" {
		return "", nil
	}
	err = p.view(ctx, func(b *gitboard.Board) error {
		if workflow, enrolled := b.WorkflowOf(card); enrolled {
			element = transition.WorkflowElement(workflow.Title, workflow.Description)
		}
		return nil
	})
	return element, err
}
