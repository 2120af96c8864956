package mcp

import (
	"fmt"
	"strconv"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

const deleteTaskHelp = "Delete a task. Unless you are the super agent, it stays until a person approves."

func taskTools() []tool {
	return []tool{
		define("kangentic_create_task", adds, "Create a task, in To Do by default. "+
			"Column Backlog keeps it off the board; a column that runs agents starts one.", createTask),
		define("kangentic_update_task", replaces,
			`Change the given fields of a task. labels replaces them all; attachments adds; "" clears a field.`, updateTask),
		define("kangentic_move_task", replaces, "Move a card to a column, or to `next`. "+
			"That may start or stop its agent. Move your own card last of all.", moveTask),
		define("kangentic_reorder_tasks", adds, "Put cards at the top of their column, in this order.", reorderTasks),
		define("kangentic_delete_task", replaces, deleteTaskHelp, deleteTask),
		define("kangentic_link_pr", adds,
			"Link a task to a pull request. With no prUrl or prNumber, it is looked up by branch.", linkPullRequest),
		define("kangentic_remove_task_attachment", replaces, "Remove an attachment from a task.", removeAttachment),
		define("kangentic_move_task_to_project", replaces,
			"Move a To Do task to another project's board, where it gets a new id.", transferTask),
	}
}

type namedTask struct {
	TaskID string `json:"taskId"`
	inProject
}

// ownTask names a task that is the caller's by default.
type ownTask struct {
	TaskID string `json:"taskId,omitempty"`
	inProject
}

type file struct {
	FilePath string `json:"filePath"`
}

func pathsOf(files []file) []string { return api.Map(files, func(f file) string { return f.FilePath }) }

type pullRequest struct {
	URL    *string `json:"prUrl,omitempty"`
	Number int     `json:"prNumber,omitempty"`
}

// parse returns nil if neither is given.
func (p pullRequest) parse() (*schema.PullRequest, error) {
	var text string
	switch {
	case p.URL != nil:
		text = *p.URL
	case p.Number > 0:
		text = strconv.Itoa(p.Number)
	default:
		return nil, nil
	}
	pull, err := schema.ParsePullRequest(text)
	if err != nil {
		return nil, invalidf("prUrl: %w", err)
	}
	return &pull, nil
}

func pinsOf(agent, model, effort *string, mode *schema.PermissionMode, profile *string) schema.Pins {
	pins := schema.Pins{}
	set := func(pin schema.Pin, value *string) {
		if value != nil {
			pins[pin] = *value
		}
	}
	set(schema.PinAgent, agent)
	set(schema.PinModel, model)
	set(schema.PinEffort, effort)
	set(schema.PinPermission, (*string)(mode))
	set(schema.PinProfile, profile)
	return pins
}

func createTask(c *call, in struct {
	Title       string                 `json:"title"`
	Description string                 `json:"description,omitempty"`
	Column      string                 `json:"column,omitempty"`
	Priority    schema.Priority        `json:"priority,omitempty"`
	Labels      []schema.Label         `json:"labels,omitempty"`
	Assignee    string                 `json:"assignee,omitempty"`
	WaitsFor    []string               `json:"waitsFor,omitempty"`
	Base        schema.Branch          `json:"baseBranch,omitempty"`
	Attachments []file                 `json:"attachments,omitempty"`
	Agent       *string                `json:"agentOverride,omitempty"`
	Model       *string                `json:"modelOverride,omitempty"`
	Effort      *string                `json:"effortOverride,omitempty"`
	Mode        *schema.PermissionMode `json:"permissionMode,omitempty"`
	Profile     *string                `json:"profile,omitempty"`
	pullRequest
	inProject
}) (card, error) {
	pull, err := in.parse()
	if err != nil {
		return card{}, err
	}
	task := hooks.NewTask{
		Title:       in.Title,
		Description: in.Description,
		Column:      in.Column,
		Priority:    in.Priority,
		Labels:      in.Labels,
		Assignee:    in.Assignee,
		After:       in.WaitsFor,
		Base:        in.Base,
		Attach:      pathsOf(in.Attachments),
		Pins:        pinsOf(in.Agent, in.Model, in.Effort, in.Mode, in.Profile),
	}
	if pull != nil {
		task.PullRequest = *pull
	}
	added, err := c.Project.Add(c.Ctx, task)
	return cardOf(added.Task), err
}

// fields are what tasks and backlog items share.
type fields struct {
	Title       *string          `json:"title,omitempty"`
	Description *string          `json:"description,omitempty"`
	Priority    *schema.Priority `json:"priority,omitempty"`
	Labels      *[]schema.Label  `json:"labels,omitempty"`
	Attachments []file           `json:"attachments,omitempty"`
}

func (f fields) edit() hooks.Edit {
	return hooks.Edit{
		Title:       f.Title,
		Description: f.Description,
		Priority:    f.Priority,
		Labels:      f.Labels,
		Attach:      pathsOf(f.Attachments),
	}
}

func (c *call) edit(name string, edit hooks.Edit) (card, error) {
	name, err := c.taskOrOwn(name)
	if err != nil {
		return card{}, err
	}
	task, changed, err := c.Project.Edit(c.Ctx, name, edit)
	if err != nil {
		return card{}, err
	}
	if !changed {
		c.Notify(schema.AboutTask.Infof("Nothing changed."))
	}
	return cardOf(task), nil
}

type replacement struct {
	Find    string `json:"find"`
	Replace string `json:"replace"`
}

func updateTask(c *call, in struct {
	ownTask
	fields
	Edits    []replacement          `json:"descriptionEdits,omitempty"`
	Append   string                 `json:"appendDescription,omitempty"`
	Assignee *string                `json:"assignee,omitempty"`
	Base     *schema.Branch         `json:"baseBranch,omitempty"`
	Agent    *string                `json:"agent,omitempty"`
	Model    *string                `json:"model,omitempty"`
	Effort   *string                `json:"effort,omitempty"`
	Mode     *schema.PermissionMode `json:"permissionMode,omitempty"`
	Profile  *string                `json:"profile,omitempty"`
	pullRequest
}) (card, error) {
	pull, err := in.parse()
	if err != nil {
		return card{}, err
	}
	edit := in.edit()
	edit.Assignee = in.Assignee
	edit.Base = in.Base
	edit.Pins = pinsOf(in.Agent, in.Model, in.Effort, in.Mode, in.Profile)
	edit.PullRequest = pull
	edit.Rewrite = func(text string) (string, error) { return rewrite(text, in.Edits, in.Append) }
	return c.edit(in.TaskID, edit)
}

// rewrite makes each replacement in a description, and then adds any further paragraph.
func rewrite(text string, replacements []replacement, paragraph string) (string, error) {
	for i, r := range replacements {
		count := strings.Count(text, r.Find)
		if count != 1 || r.Find == "" {
			return "", invalidf("descriptionEdits[%d].find occurs %d times in the description; give text that occurs once",
				i, count)
		}
		text = strings.Replace(text, r.Find, r.Replace, 1)
	}
	if text != "" && paragraph != "" {
		text += "\n\n"
	}
	return text + paragraph, nil
}

func moveTask(c *call, in struct {
	ownTask
	Column   string `json:"column"`
	Position *int   `json:"position,omitempty" jsonschema:"0 is the top"`
	Message  string `json:"message,omitempty" jsonschema:"for the agent in the new column"`
}) (card, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return card{}, err
	}
	if in.Column == "" {
		return card{}, invalidf("column is empty; name one, or `next`")
	}
	moved, err := c.Project.Move(c.Ctx, hooks.Move{Task: name, Column: in.Column, Index: in.Position, Message: in.Message})
	return cardOf(moved.Task), err
}

func reorderTasks(c *call, in struct {
	Column  string   `json:"column"`
	TaskIDs []string `json:"taskIds"`
	inProject
}) (api.Page[card], error) {
	if len(in.TaskIDs) == 0 {
		return api.Page[card]{}, invalidf("taskIds is empty; name the cards that go to the top")
	}
	if err := c.Project.Reorder(c.Ctx, in.Column, in.TaskIDs); err != nil {
		return api.Page[card]{}, err
	}
	return c.cards(hooks.Query{Filter: hooks.Filter{Column: in.Column}}, api.Paging{Limit: api.Limit(len(in.TaskIDs))})
}

type deletion struct {
	ID      schema.TaskID `json:"id"`
	Deleted bool          `json:"deleted"`
	Waits   bool          `json:"awaitsApproval,omitempty"`
}

func (c *call) delete(name string) (deletion, error) {
	result, err := c.Project.Delete(c.Ctx, name, false)
	if err != nil {
		return deletion{}, err
	}
	if result.AwaitsApproval {
		c.Notify(schema.AboutApproval.Infof("A person has been asked. Do not ask again, and do not wait for the answer."))
	}
	return deletion{ID: result.ID, Deleted: !result.AwaitsApproval, Waits: result.AwaitsApproval}, nil
}

func deleteTask(c *call, in namedTask) (deletion, error) { return c.delete(in.TaskID) }

func linkPullRequest(c *call, in struct {
	ownTask
	pullRequest
	Branch schema.Branch `json:"branch,omitempty"`
}) (detail, error) {
	pull, err := in.parse()
	if err != nil {
		return detail{}, err
	}
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return detail{}, err
	}
	if pull == nil {
		found, err := c.Project.FindPullRequest(c.Ctx, name, in.Branch)
		if err != nil {
			return detail{}, err
		}
		pull = &found
	}
	linked, err := c.edit(name, hooks.Edit{PullRequest: pull})
	return detail{card: linked, PullRequest: *pull}, err
}

func removeAttachment(c *call, in struct {
	ID string `json:"attachmentId"`
	inProject
}) (card, error) {
	task, name, found := strings.Cut(in.ID, "/")
	if !found {
		return card{}, invalidf("attachmentId %q is not TASK/NAME; kangentic_find_task lists a task's", in.ID)
	}
	return c.edit(task, hooks.Edit{Detach: []string{name}})
}

func transferTask(c *call, in struct {
	namedTask
	Target string `json:"targetProject"`
	Column string `json:"column,omitempty"`
}) (card, error) {
	options, err := c.optionsFor(in.Target)
	if err != nil {
		return card{}, fmt.Errorf("targetProject: %w", err)
	}
	target, err := hooks.Open(c.Ctx, options)
	if err != nil {
		return card{}, fmt.Errorf("targetProject: %w", err)
	}
	defer target.Close()
	task, err := c.Project.Transfer(c.Ctx, in.TaskID, target, in.Column)
	return cardOf(task), err
}
