package rest

import (
	"net/http"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
)

func commentRoutes() []route {
	return []route{
		define("GET /api/tasks/{task}/comments", http.StatusOK, "listComments",
			"List a task's comments, oldest first.", listComments),
		define("POST /api/tasks/{task}/comments", http.StatusCreated, "addComment",
			"Comment on a task. Its agent is told when idle.", addComment),
	}
}

func listComments(c *call, in struct {
	namedTask
	api.Paging
}) (api.Page[hooks.Comment], error) {
	task, err := c.Project.Show(c.Ctx, in.Task)
	if err != nil {
		return api.Page[hooks.Comment]{}, err
	}
	return api.PageOf(task.Comments, in.Paging), nil
}

func addComment(c *call, in struct {
	namedTask
	Text string `json:"text"`
}) (hooks.Task, error) {
	return c.Project.Comment(c.Ctx, in.Task, in.Text)
}
