package mcp

import (
	"cmp"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

type kanbanTask struct {
	TaskID string `json:"task_id"`
}

type kanbanStatus struct {
	Status string `json:"status,omitempty" jsonschema:"todo, in-progress, done, or a column's name"`
}

// role returns what the status means on any board, if it is one of the three.
func (s kanbanStatus) role() (role schema.Role, known bool) {
	role, known = map[string]schema.Role{"todo": schema.RoleTodo, "inprogress": "", "done": schema.RoleDone}[strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(s.Status))]
	return role, known
}

// column returns where a card with the status belongs. One that is in progress already stays where it is.
func (s kanbanStatus) column(c *call, current string) (string, error) {
	layout, _ := c.Layout()
	columns := gitboard.NewColumns(layout, nil)
	role, known := s.role()
	switch at, err := columns.Find(current); {
	case !known:
		return s.Status, nil
	case role == schema.RoleTodo:
		return layout.Todo().Name, nil
	case role == schema.RoleDone:
		return layout.Done().Name, nil
	case err == nil && at.Role == "":
		return current, nil
	}
	first, err := columns.FirstWithAgents()
	if err != nil {
		first, err = columns.Next(columns.Todo())
	}
	return first.Name, err
}

func kanbanTools() []tool {
	return []tool{
		define("kanban_search_tasks", reads, "List tasks, narrowed by the given filters.", kanbanSearch),
		define("kanban_get_task", reads, "Get one task in full.", func(c *call, in kanbanTask) (detail, error) { return c.detail(in.TaskID) }),
		define("kanban_create_task", adds, "Create a task.", kanbanCreate),
		define("kanban_update_task", replaces, "Change the given fields of a task. A new status may start or stop its agent.", kanbanUpdate),
		define("kanban_delete_task", replaces, "Delete a task. Unless you are the super agent, it stays until a person approves.",
			func(c *call, in kanbanTask) (deletion, error) { return c.delete(in.TaskID) }),
		define("kanban_add_comment", adds, addCommentHelp, func(c *call, in struct {
			kanbanTask
			Content string `json:"content"`
		}) (card, error) {
			return c.comment(in.TaskID, in.Content)
		}),
		define("kanban_get_comments", reads, getCommentsHelp, func(c *call, in struct {
			kanbanTask
			paging
		}) (comments, error) {
			return c.comments(in.TaskID, in.paging)
		}),
	}
}

func kanbanSearch(c *call, in struct {
	Query    string `json:"query,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	kanbanStatus
	paging
}) (page[card], error) {
	query := hooks.Query{Filter: hooks.Filter{All: true, Assignee: in.Assignee, Column: in.Status}, Words: in.Query}
	if role, known := in.role(); known {
		query.Column = ""
		query.Roles = []schema.Role{role}
	}
	return c.cards(query, in.paging)
}

func kanbanCreate(c *call, in struct {
	Title       string          `json:"title"`
	Description string          `json:"description,omitempty"`
	Priority    schema.Priority `json:"priority,omitempty"`
	Assignee    string          `json:"assignee,omitempty"`
	kanbanStatus
}) (card, error) {
	column, err := in.column(c, "")
	if err != nil {
		return card{}, err
	}
	added, err := c.Add(c.ctx, hooks.NewTask{Title: in.Title, Description: in.Description, Priority: in.Priority, Assignee: in.Assignee, Column: column})
	return cardOf(added.Task), err
}

func kanbanUpdate(c *call, in struct {
	kanbanTask
	Title       *string          `json:"title,omitempty"`
	Description *string          `json:"description,omitempty"`
	Priority    *schema.Priority `json:"priority,omitempty"`
	Assignee    *string          `json:"assignee,omitempty"`
	kanbanStatus
}) (card, error) {
	before, err := c.Show(c.ctx, in.TaskID)
	column, columnErr := in.column(c, before.Column)
	move := hooks.Move{Task: string(before.ID), Column: column, DryRun: true}
	if err = cmp.Or(err, columnErr); err == nil && column != "" {
		_, err = c.Move(c.ctx, move) // so that a wrong status changes nothing
	}
	if err != nil {
		return card{}, err
	}
	task, _, err := c.Edit(c.ctx, move.Task, hooks.Edit{Title: in.Title, Description: in.Description, Priority: in.Priority, Assignee: in.Assignee})
	if err != nil || column == "" {
		return cardOf(task), err
	}
	move.DryRun = false
	moved, err := c.Move(c.ctx, move)
	return cardOf(moved.Task), err
}
