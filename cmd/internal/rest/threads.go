package rest

import (
	"net/http"
	"slices"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func threadRoutes() []route {
	return []route{
		define("GET /api/tasks/{task}/threads", http.StatusOK, "listThreads",
			"List a task's threads of line comments, each at its present line.", listThreads),
		define("POST /api/tasks/{task}/threads", http.StatusCreated, "openThread",
			"Comment on a line or a range of a task's work. Its agent is not told until the review is sent.", openThread),
		define("POST /api/tasks/{task}/threads/{thread}/replies", http.StatusCreated, "replyToThread",
			"Answer a thread.", replyToThread),
		define("PATCH /api/tasks/{task}/threads/{thread}", http.StatusOK, "markThread",
			"Resolve or reopen a thread.", markThread),
		define("POST /api/tasks/{task}/review/send", http.StatusOK, "sendReview",
			"Give the agent that wrote the work all that is new in the open threads. An agent may not.", sendReview),
		whyRoute(),
	}
}

type namedThread struct {
	namedTask
	Thread string `json:"thread"`
}

func listThreads(c *call, in struct {
	namedTask
	Open bool `json:"open,omitempty" jsonschema:"leave out the resolved threads"`
	api.Paging
}) (api.Page[hooks.Thread], error) {
	threads, err := c.Project.Threads().List(c.Ctx, in.Task)
	if in.Open {
		threads = slices.DeleteFunc(threads, func(t hooks.Thread) bool { return t.Resolved })
	}
	return api.PageOf(threads, in.Paging), err
}

func openThread(c *call, in struct {
	namedTask
	Text    string      `json:"text"`
	Path    string      `json:"path" jsonschema:"from the top of the repository"`
	Line    int         `json:"line"`
	EndLine int         `json:"endLine,omitempty"`
	Side    schema.Side `json:"side,omitempty" jsonschema:"new by default"`
	Seen    []string    `json:"seen,omitempty" jsonschema:"the lines as the writer saw them, in case they have moved since"`
}) (hooks.Thread, error) {
	span := schema.Span{Path: in.Path, Line: in.Line, EndLine: in.EndLine, Side: in.Side}
	return c.Project.Threads().Comment(c.Ctx, in.Task, hooks.LineComment{Span: span, Text: in.Text, Seen: in.Seen})
}

func replyToThread(c *call, in struct {
	namedThread
	Text string `json:"text"`
}) (hooks.Thread, error) {
	return c.Project.Threads().Reply(c.Ctx, in.Task, in.Thread, in.Text)
}

func markThread(c *call, in struct {
	namedThread
	Resolved bool   `json:"resolved"`
	Text     string `json:"text,omitempty" jsonschema:"a reply to add first"`
}) (hooks.Thread, error) {
	mark := hooks.ThreadMark{Threads: []string{in.Thread}, Resolved: in.Resolved, Reply: in.Text}
	marked, err := c.Project.Threads().Mark(c.Ctx, in.Task, mark)
	if err != nil {
		return hooks.Thread{}, err
	}
	return marked[0], nil
}

func sendReview(c *call, in struct {
	namedTask
	Again bool `json:"again,omitempty" jsonschema:"also the open threads that the agent has had"`
}) (hooks.SentReview, error) {
	return c.Project.Threads().Send(c.Ctx, in.Task, hooks.ReviewSending{Again: in.Again})
}
