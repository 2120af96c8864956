package hooks

import (
	"context"

	"kangentic/hooks/internal/query"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Query asks for one page of tasks.
type Query = query.Query

// ColumnCount is a column with the number of its cards.
type ColumnCount = query.ColumnCount

// Summary is the board in numbers.
type Summary = query.Summary

// Column is a column with its cards.
type Column = query.Column

// Detail is a task with all that `show` adds.
type Detail = query.Detail

// Comment is a remark on a task.
type Comment = query.Comment

// WorkflowState is how a workflow stands.
type WorkflowState = view.WorkflowState

// A workflow that was started is finished while all its tasks are in Done.
const (
	WorkflowNotStarted = view.WorkflowNotStarted
	WorkflowRunning    = view.WorkflowRunning
	WorkflowPaused     = view.WorkflowPaused
	WorkflowFinished   = view.WorkflowFinished
)

// Workflow is a set of tasks that start each other.
type Workflow = view.Workflow

// Member is a task of a workflow.
type Member = view.Member

// Log returns the history of a task, or with no name of the board, oldest
// first. A limit above zero keeps that many of the newest events.
func (p *Project) Log(ctx context.Context, name string, limit int) ([]LogEntry, error) {
	return p.rooms.Query.Log(ctx, name, limit)
}

// Page returns the tasks that a query asks for, in the board's order, and how many match in all.
func (p *Project) Page(ctx context.Context, query Query) (tasks []Task, total int, err error) {
	return p.rooms.Query.Page(ctx, query)
}

// Summary counts cards and sessions, and reads no card.
func (p *Project) Summary(ctx context.Context) (Summary, error) {
	return p.rooms.Query.Summary(ctx)
}

// CurrentTask returns the task of a branch, else of the worktree around dir,
// else the calling agent's own, else the one that this checkout is for.
func (p *Project) CurrentTask(ctx context.Context, dir string, branch schema.Branch) (schema.TaskID, error) {
	return p.rooms.Query.CurrentTask(ctx, dir, branch)
}

// TaskOfPullRequest returns the task that is linked to a pull request.
func (p *Project) TaskOfPullRequest(ctx context.Context, pull schema.PullRequest) (schema.TaskID, error) {
	return p.rooms.Query.TaskOfPullRequest(ctx, pull)
}

// List returns tasks in the board's order.
func (p *Project) List(ctx context.Context, filter Filter) ([]Task, error) {
	return p.rooms.Query.List(ctx, filter)
}

// Search returns the tasks, Done ones too, whose text or comments hold every word of the query.
func (p *Project) Search(ctx context.Context, query string) ([]Task, error) {
	return p.rooms.Query.Search(ctx, query)
}

// Board returns the columns. A hidden one is left out only while it is empty.
func (p *Project) Board(ctx context.Context) ([]Column, error) {
	return p.rooms.Query.Columns(ctx)
}

// Show returns one task in full.
func (p *Project) Show(ctx context.Context, name string) (Detail, error) {
	return p.rooms.Query.Show(ctx, name)
}

// Ready returns the tasks that can start: in To Do, or in a column that has yet to run them, and waiting for no task.
func (p *Project) Ready(ctx context.Context, filter Filter) ([]Task, error) {
	return p.rooms.Query.Ready(ctx, filter)
}

// Workflows lists the workflows, oldest first.
func (p *Project) Workflows(ctx context.Context) ([]Workflow, error) {
	return p.rooms.Query.Workflows(ctx)
}

// Workflow returns a workflow, by the start of its id or a part of its title.
func (p *Project) Workflow(ctx context.Context, name string) (Workflow, error) {
	return p.rooms.Query.Workflow(ctx, name)
}

// ListAs is List for a caller that keeps only a row of each task, which takes a long list half the time.
// The Task that row gets lacks After, may lack Description, and is filled in again for the next call.
func ListAs[Row any](ctx context.Context, p *Project, filter Filter, row func(*Task) Row) ([]Row, error) {
	return query.ListAs(ctx, p.rooms.Query, filter, row)
}

// TaskName is a task's ids and title.
type TaskName = query.TaskName

// TaskNames is List for a caller that needs only names. It looks at no branch and no worktree.
func TaskNames(ctx context.Context, p *Project, filter Filter) ([]TaskName, error) {
	return query.Names(ctx, p.rooms.Query, filter)
}

// ReadyAs is to Project.Ready as ListAs is to Project.List.
func ReadyAs[Row any](ctx context.Context, p *Project, filter Filter, row func(*Task) Row) ([]Row, error) {
	return query.ReadyAs(ctx, p.rooms.Query, filter, row)
}
