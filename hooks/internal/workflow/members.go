package workflow

import (
	"fmt"

	"kangentic/gitboard"
	"kangentic/schema"
)

// memberDraft drafts the changes to a workflow's tasks and their links.
type memberDraft struct {
	draft    *gitboard.Draft
	workflow schema.TaskID
	// keys holds the names by which this edit refers to the tasks that it adds.
	keys map[string]schema.TaskID
}

func (m memberDraft) apply(edit Edit) error {
	for _, member := range edit.Tasks {
		if err := m.add(member); err != nil {
			return err
		}
	}
	for _, link := range edit.Unlinks {
		if err := m.unlink(link); err != nil {
			return err
		}
	}
	for _, link := range edit.Links {
		if err := m.link(link); err != nil {
			return err
		}
	}
	for _, name := range edit.Remove {
		id, err := m.findMember(name)
		if err != nil {
			return err
		}
		if err := m.draft.Enroll(id, "", nil); err != nil {
			return err
		}
	}
	return nil
}

func (m memberDraft) find(name string) (schema.TaskID, error) {
	if id := m.keys[name]; id != "" {
		return id, nil
	}
	task, err := m.draft.Find(name)
	if err != nil {
		return "", err
	}
	return task.ID, nil
}

func (m memberDraft) findMember(name string) (schema.TaskID, error) {
	id, err := m.find(name)
	if err != nil {
		return "", err
	}
	d := m.draft
	if card := d.Current(id).Card; card.Workflow != m.workflow {
		return "", fmt.Errorf("%s is not in the workflow %q; add it first",
			d.Describe(card), d.Current(m.workflow).Title)
	}
	return id, nil
}

func (m memberDraft) add(member MemberEdit) error {
	d := m.draft
	started := d.Current(m.workflow).Run.State != ""
	id, err := m.findOrCreate(member, started)
	if err != nil {
		return err
	}
	if m.keys[member.Key] != "" {
		return fmt.Errorf("the key %q stands twice; give each task its own", member.Key)
	}
	if member.Key != "" {
		m.keys[member.Key] = id
	}
	card := d.Current(id).Card
	skips := card.Skips
	if member.Route != nil {
		if skips, err = d.Columns.Skips(*member.Route); err != nil {
			return err
		}
	}
	if started && card.Column.Role == schema.RoleBacklog {
		if err := d.Move(id, d.Columns.Todo(), gitboard.Place{}); err != nil {
			return err
		}
	}
	return d.Enroll(id, m.workflow, skips)
}

// findOrCreate keeps a new task in the backlog until the workflow starts.
func (m memberDraft) findOrCreate(member MemberEdit, started bool) (schema.TaskID, error) {
	if member.Existing != "" {
		return m.find(member.Existing)
	}
	task := gitboard.NewTask{
		Title:       member.Title,
		Description: member.Description,
		Priority:    member.Priority,
		Labels:      member.Labels,
	}
	if !started {
		task.Column = gitboard.Backlog()
	}
	return m.draft.Add(task)
}

// ends returns a link's two tasks. Only the one that waits must be in the workflow.
func (m memberDraft) ends(link Link) (blocker, blocked schema.TaskID, err error) {
	blocker, err = m.find(link.Blocker)
	if err != nil {
		return "", "", err
	}
	blocked, err = m.findMember(link.Blocked)
	return blocker, blocked, err
}

func (m memberDraft) link(link Link) error {
	blocker, blocked, err := m.ends(link)
	if err != nil {
		return err
	}
	d := m.draft
	if card := d.Current(blocked).Card; !d.Columns.Of(card.Column).Unstarted() {
		return fmt.Errorf("%s has started, so it is too late for it to wait; move it back to %s first",
			d.Describe(card), d.Columns.Todo().Name)
	}
	return d.Edit(blocked, gitboard.Edit{AddAfter: []schema.TaskID{blocker}})
}

func (m memberDraft) unlink(link Link) error {
	blocker, blocked, err := m.ends(link)
	if err != nil {
		return err
	}
	return m.draft.Edit(blocked, gitboard.Edit{RemoveAfter: []schema.TaskID{blocker}})
}
