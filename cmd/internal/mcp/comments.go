package mcp

import (
	"strings"
	"time"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	addCommentHelp  = "Comment on a task. Its agent, unless that is you, is told when idle."
	getCommentsHelp = "Get a task's comments, newest first. limit is 10, and at most 100."
)

func commentTools() []tool {
	return []tool{
		define("kangentic_add_comment", adds, addCommentHelp, addComment),
		define("kangentic_get_comments", reads, getCommentsHelp, getComments),
	}
}

func addComment(c *call, in struct {
	ownTask
	Content string `json:"content"`
}) (card, error) {
	return c.comment(in.TaskID, in.Content)
}

func getComments(c *call, in struct {
	ownTask
	api.Paging
}) (comments, error) {
	return c.comments(in.TaskID, in.Paging)
}

func (c *call) comment(name, content string) (card, error) {
	if strings.TrimSpace(content) == "" {
		return card{}, invalidf("content is empty; write the comment there")
	}
	if len(content) > schema.MaxTextBytes {
		return card{}, invalidf("content has %d bytes and a comment's limit is 1 MiB; shorten it, or attach it as a file",
			len(content))
	}
	name, err := c.taskOrOwn(name)
	if err != nil {
		return card{}, err
	}
	task, err := c.Project.Comment(c.Ctx, name, content)
	return cardOf(task), err
}

// comments is a page, with the key for its items that clients of the kanban tool set expect.
type comments struct {
	Comments []comment `json:"comments"`
	Total    int       `json:"total"`
	Limit    int       `json:"limit"`
	Offset   int       `json:"offset"`
}

type comment struct {
	ID      schema.EventID `json:"id"`
	Task    schema.TaskID  `json:"task_id"`
	Content string         `json:"content"`
	Author  string         `json:"author"`
	At      time.Time      `json:"created_at"`
	Thread  schema.EventID `json:"thread,omitempty"`
}

func commentOf(task schema.TaskID, from hooks.Comment) comment {
	return comment{ID: from.ID, Task: task, Content: from.Text, Author: from.Author, At: from.At, Thread: from.Thread}
}

func (c *call) comments(name string, asked api.Paging) (comments, error) {
	name, err := c.taskOrOwn(name)
	if err != nil {
		return comments{}, err
	}
	task, err := c.Project.Show(c.Ctx, name)
	if err != nil {
		return comments{}, err
	}
	found := newestFirst(task.Comments, asked.Within(10, 100))
	items := api.Map(found.Items, func(item hooks.Comment) comment { return commentOf(task.ID, item) })
	return comments{Comments: items, Total: found.Total, Limit: found.Limit, Offset: found.Offset}, nil
}
