// Package api holds what the two servers, REST and MCP, have in common: a call with the board open, paging,
// the description of an error, and the handling of JSON arguments.
package api

import (
	"context"

	"kangentic/hooks"
	"kangentic/schema"
)

// Call is one request to a server. Each opens the board anew, and so sees what other processes have done.
type Call struct {
	Ctx context.Context
	// Project is nil until Open has succeeded.
	Project *hooks.Project
	// Notices are what a command would have printed on standard error, in order.
	Notices []schema.Notice
}

// Open opens the call's project, and keeps its notices. The caller closes the project.
func (c *Call) Open(options hooks.Options) error {
	options.OnNotice = c.Notify
	project, err := hooks.Open(c.Ctx, options)
	if err != nil {
		return err
	}
	c.Project = project
	return nil
}

// Notify adds a notice to the answer.
func (c *Call) Notify(notice schema.Notice) { c.Notices = append(c.Notices, notice) }

// Tasks returns a page of the tasks that a query finds. It reads no others.
func (c *Call) Tasks(query hooks.Query, asked Paging) (Page[hooks.Task], error) {
	asked = asked.Within(DefaultLimit, MaxLimit)
	query.Limit = int(asked.Limit)
	query.Offset = asked.Offset
	tasks, total, err := c.Project.Page(c.Ctx, query)
	if err != nil {
		return Page[hooks.Task]{}, err
	}
	return newPage(tasks, total, asked), nil
}
