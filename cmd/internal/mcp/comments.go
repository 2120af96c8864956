package mcp

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"kangentic/hooks"
	"kangentic/schema"
)

const (
	addCommentHelp  = "Comment on a task. Its agent, unless that is you, is told when idle."
	getCommentsHelp = "Get a task's comments, newest first. limit is 10, and at most 100."
)

func commentTools() []tool {
	return []tool{
		define("kangentic_add_comment", adds, addCommentHelp, func(c *call, in struct {
			ownTask
			Content string `json:"content"`
		}) (card, error) {
			return c.comment(in.TaskID, in.Content)
		}),
		define("kangentic_get_comments", reads, getCommentsHelp, func(c *call, in struct {
			ownTask
			paging
		}) (comments, error) {
			return c.comments(in.TaskID, in.paging)
		}),
	}
}

func (c *call) comment(name, content string) (card, error) {
	name, err := c.own(name)
	switch {
	case strings.TrimSpace(content) == "":
		return card{}, errors.New("content is empty; write the comment there")
	case len(content) > schema.MaxTextBytes:
		return card{}, fmt.Errorf("content has %d bytes and a comment's limit is 1 MiB; shorten it, or attach it as a file", len(content))
	case err != nil:
		return card{}, err
	}
	task, err := c.Comment(c.ctx, name, content)
	return cardOf(task), err
}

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
}

func (c *call) comments(name string, asked paging) (comments, error) {
	name, err := c.own(name)
	if err != nil {
		return comments{}, err
	}
	task, err := c.Show(c.ctx, name)
	found, err := newestFirst(task.Comments, asked.within(10, 100), err)
	return comments{
		Comments: each(found.Items, func(m hooks.Comment) comment {
			return comment{
				ID:      m.ID,
				Task:    task.ID,
				Content: m.Text,
				Author:  m.Author,
				At:      m.At,
			}
		}),
		Total:  found.Total,
		Limit:  found.Limit,
		Offset: found.Offset,
	}, err
}
