package mcp

import (
	"strings"

	"kangentic/cmd/internal/api"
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
	withoutSeparators := strings.NewReplacer("-", "", "_", "", " ", "")
	switch withoutSeparators.Replace(strings.ToLower(s.Status)) {
	case "todo":
		return schema.RoleTodo, true
	case "inprogress":
		return inProgress, true
	case "done":
		return schema.RoleDone, true
	}
	return "", false
}

// column returns where a card with the status belongs. One that is in progress already stays where it is.
func (s kanbanStatus) column(c *call, current string) (string, error) {
	role, known := s.role()
	if !known {
		return s.Status, nil
	}
	layout, _ := c.Project.Layout()
	switch role {
	case schema.RoleTodo:
		return layout.Todo().Name, nil
	case schema.RoleDone:
		return layout.Done().Name, nil
	}
	columns := gitboard.NewColumns(layout, nil)
	if at, err := columns.Find(current); err == nil && at.Role == inProgress {
		return current, nil
	}
	if first, err := columns.FirstWithAgents(); err == nil {
		return first.Name, nil
	}
	next, err := columns.Next(columns.Todo())
	if err != nil {
		return "", err
	}
	return next.Name, nil
}

func kanbanTools() []tool {
	return []tool{
		define("kanban_search_tasks", reads, "List tasks, narrowed by the given filters.", kanbanSearch),
		define("kanban_get_task", reads, "Get one task in full.", kanbanGet),
		define("kanban_create_task", adds, "Create a task.", kanbanCreate),
		define("kanban_update_task", replaces,
			"Change the given fields of a task. A new status may start or stop its agent.", kanbanUpdate),
		define("kanban_delete_task", replaces, deleteTaskHelp, kanbanDelete),
		define("kanban_add_comment", adds, addCommentHelp, kanbanAddComment),
		define("kanban_get_comments", reads, getCommentsHelp, kanbanGetComments),
	}
}

func kanbanGet(c *call, in kanbanTask) (detail, error) { return c.detail(in.TaskID) }

func kanbanDelete(c *call, in kanbanTask) (deletion, error) { return c.delete(in.TaskID) }

func kanbanAddComment(c *call, in struct {
	kanbanTask
	Content string `json:"content"`
}) (card, error) {
	return c.comment(in.TaskID, in.Content)
}

func kanbanGetComments(c *call, in struct {
	kanbanTask
	api.Paging
}) (comments, error) {
	return c.comments(in.TaskID, in.Paging)
}

func kanbanSearch(c *call, in struct {
	Query    string `json:"query,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	kanbanStatus
	api.Paging
}) (api.Page[card], error) {
	query := hooks.Query{Filter: hooks.Filter{All: true, Assignee: in.Assignee, Column: in.Status}, Words: in.Query}
	if role, known := in.role(); known {
		query.Column = ""
		query.Roles = []schema.Role{role}
	}
	return c.cards(query, in.Paging)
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
	added, err := c.Project.Add(c.Ctx, hooks.NewTask{
		Title:       in.Title,
		Description: in.Description,
		Priority:    in.Priority,
		Assignee:    in.Assignee,
		Column:      column,
	})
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
	before, err := c.Project.Show(c.Ctx, in.TaskID)
	if err != nil {
		return card{}, err
	}
	id := string(before.ID)
	column, err := in.column(c, before.Column)
	if err != nil {
		return card{}, err
	}
	// The move is tried first, so that a wrong status changes nothing.
	if column != "" {
		if _, err := c.Project.Move(c.Ctx, hooks.Move{Task: id, Column: column, DryRun: true}); err != nil {
			return card{}, err
		}
	}
	edit := hooks.Edit{Title: in.Title, Description: in.Description, Priority: in.Priority, Assignee: in.Assignee}
	task, _, err := c.Project.Edit(c.Ctx, id, edit)
	if err != nil {
		return card{}, err
	}
	if column == "" {
		return cardOf(task), nil
	}
	moved, err := c.Project.Move(c.Ctx, hooks.Move{Task: id, Column: column})
	return cardOf(moved.Task), err
}
