package mcp

import (
	"cmp"
	"slices"

	"kangentic/hooks"
	"kangentic/schema"
)

const (
	defaultPage = 50
	largestPage = 200
)

// paging is the arguments of a list.
type paging struct {
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

func (p paging) within(usual, largest int) paging {
	return paging{min(cmp.Or(p.Limit, usual), largest), p.Offset}
}

// page is a part of a list.
type page[T any] struct {
	Items  []T `json:"items"`
	Total  int `json:"total"`
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

func pageOf[T any](all []T, asked paging) page[T] {
	asked = asked.within(defaultPage, largestPage)
	rest := all[min(asked.Offset, len(all)):]
	return page[T]{
		Items:  append([]T{}, rest[:min(asked.Limit, len(rest))]...),
		Total:  len(all),
		Limit:  asked.Limit,
		Offset: asked.Offset,
	}
}

// newestFirst pages a list that is oldest first.
func newestFirst[T any](all []T, asked paging, err error) (page[T], error) {
	slices.Reverse(all)
	return pageOf(all, asked), err
}

// card is a task in few tokens.
type card struct {
	ID       schema.TaskID       `json:"id"`
	Title    string              `json:"title"`
	Column   string              `json:"column"`
	Priority schema.Priority     `json:"priority,omitempty"`
	Labels   []schema.Label      `json:"labels,omitempty"`
	Assignee string              `json:"assignee,omitempty"`
	Stage    hooks.Stage         `json:"stage,omitempty"`
	Agent    schema.AgentName    `json:"agent,omitempty"`
	State    schema.SessionState `json:"state,omitempty"`
	Badge    string              `json:"pullRequestBadge,omitempty"`
}

func cardOf(task hooks.Task) card {
	c := card{ID: task.ID, Title: task.Title, Column: task.Column, Labels: task.Labels, Assignee: task.Assignee, Stage: task.Stage}
	c.Badge = task.PullRequestStatus.Badge()
	if task.Priority != schema.PriorityNone {
		c.Priority = task.Priority
	}
	if task.Session != nil {
		c.Agent = task.Session.Agent
		c.State = task.Session.State
	}
	return c
}

func (c *call) cards(query hooks.Query, asked paging) (page[card], error) {
	asked = asked.within(defaultPage, largestPage)
	query.Limit = asked.Limit
	query.Offset = asked.Offset
	tasks, total, err := c.Page(c.ctx, query)
	return page[card]{Items: each(tasks, cardOf), Total: total, Limit: asked.Limit, Offset: asked.Offset}, err
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// detail only counts the comments, so that an agent starts without an old discussion.
type detail struct {
	card
	Description   string             `json:"description,omitempty"`
	WaitsFor      []card             `json:"waitsFor,omitempty"`
	Pins          schema.Pins        `json:"pins,omitempty"`
	Branch        schema.Branch      `json:"branch,omitempty"`
	Base          schema.Branch      `json:"baseBranch,omitempty"`
	Worktree      string             `json:"worktree,omitempty"`
	PullRequest   schema.PullRequest `json:"pullRequest,omitempty"`
	Attachments   []attachment       `json:"attachments,omitempty"`
	Comments      int                `json:"commentCount"`
	DeletePending bool               `json:"deleteAwaitsApproval,omitempty"`
}

type attachment struct {
	ID   string `json:"attachmentId"`
	Path string `json:"path"`
}

func (c *call) detail(name string) (detail, error) {
	task, err := c.Show(c.ctx, name)
	return detail{
		card: cardOf(task.Task), Description: task.Description, WaitsFor: each(task.Blockers, cardOf), Pins: task.Pins,
		Branch: task.Branch, Base: task.Base, Worktree: task.Worktree, PullRequest: task.PullRequest,
		Comments: len(task.Comments), DeletePending: task.DeleteRequest != nil,
		Attachments: each(task.Attachments, func(a hooks.Attachment) attachment { return attachment{string(task.ID) + "/" + a.Name, a.Path} }),
	}, err
}
