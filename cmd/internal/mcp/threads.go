package mcp

import (
	"slices"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func threadTools() []tool {
	return []tool{
		define("kangentic_get_review_threads", reads,
			"Get a task's open threads of line comments, each at its present line with the quoted code. "+
				"An outdated thread's lines have changed since.", getThreads),
		define("kangentic_add_line_comment", adds,
			"Open a review thread on a line or range of a task's work, committed or not. "+
				"path starts at the top of the repository. Use side old for a removed line.", addLineComment),
		define("kangentic_reply_to_thread", adds, "Answer a review thread, and leave it open.", replyToThread),
		define("kangentic_resolve_thread", adds,
			"Resolve a review thread once it is dealt with, or reopen it. content is an optional reply.", resolveThread),
		whyTool(),
	}
}

// thread leaves out what only a screen needs.
type thread struct {
	ID string `json:"threadId"`
	schema.Span
	Quote    []string        `json:"quote"`
	Outdated bool            `json:"outdated,omitempty"`
	Unplaced bool            `json:"codeNotInThisClone,omitempty"`
	Resolved bool            `json:"resolved"`
	Comments []threadComment `json:"comments"`
}

type threadComment struct {
	Author  string `json:"author"`
	Content string `json:"content"`
}

func threadOf(from hooks.Thread) thread {
	return thread{
		ID:       string(from.ID),
		Span:     from.Span,
		Quote:    from.Quote,
		Outdated: from.Outdated,
		Unplaced: from.Unplaced,
		Resolved: from.Resolved,
		Comments: api.Map(from.Comments, func(c hooks.ThreadComment) threadComment {
			return threadComment{Author: c.Author, Content: c.Text}
		}),
	}
}

func getThreads(c *call, in struct {
	ownTask
	IncludeResolved bool `json:"includeResolved,omitempty"`
	api.Paging
}) (api.Page[thread], error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return api.Page[thread]{}, err
	}
	threads, err := c.Project.Threads().List(c.Ctx, name)
	if !in.IncludeResolved {
		threads = slices.DeleteFunc(threads, func(t hooks.Thread) bool { return t.Resolved })
	}
	return api.MapPage(api.PageOf(threads, in.Paging), threadOf), err
}

func addLineComment(c *call, in struct {
	ownTask
	Path    string      `json:"path"`
	Line    int         `json:"line"`
	EndLine int         `json:"endLine,omitempty"`
	Side    schema.Side `json:"side,omitempty"`
	Content string      `json:"content"`
}) (thread, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return thread{}, err
	}
	span := schema.Span{Path: in.Path, Line: in.Line, EndLine: in.EndLine, Side: in.Side}
	opened, err := c.Project.Threads().Comment(c.Ctx, name, hooks.LineComment{Span: span, Text: in.Content})
	return threadOf(opened), err
}

func replyToThread(c *call, in struct {
	ownTask
	Thread  string `json:"threadId"`
	Content string `json:"content"`
}) (thread, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return thread{}, err
	}
	answered, err := c.Project.Threads().Reply(c.Ctx, name, in.Thread, in.Content)
	return threadOf(answered), err
}

func resolveThread(c *call, in struct {
	ownTask
	Thread  string `json:"threadId"`
	Content string `json:"content,omitempty"`
	Reopen  bool   `json:"reopen,omitempty"`
}) (thread, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return thread{}, err
	}
	mark := hooks.ThreadMark{Threads: []string{in.Thread}, Resolved: !in.Reopen, Reply: in.Content}
	marked, err := c.Project.Threads().Mark(c.Ctx, name, mark)
	if err != nil {
		return thread{}, err
	}
	return threadOf(marked[0]), nil
}
