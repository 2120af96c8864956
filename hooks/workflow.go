package hooks

import (
	"context"

	"kangentic/hooks/internal/workflow"
)

// WorkflowEdit makes a workflow, or changes one, all at once or not at all.
type WorkflowEdit = workflow.Edit

// MemberEdit adds a task to a workflow: an Existing one, or else a new one.
type MemberEdit = workflow.MemberEdit

// WorkflowLink says that Blocked waits for Blocker.
type WorkflowLink = workflow.Link

// EditWorkflow also starts the new tasks that can start, if the workflow runs in this clone.
func (p *Project) EditWorkflow(ctx context.Context, edit WorkflowEdit) (Workflow, error) {
	return p.rooms.Workflows.Edit(ctx, edit)
}

// DeleteWorkflow leaves its tasks and their links as they are, and returns it as it was.
func (p *Project) DeleteWorkflow(ctx context.Context, name string) (Workflow, error) {
	return p.rooms.Workflows.Delete(ctx, name)
}

// StartWorkflow starts or resumes a workflow, in this clone: its tasks go to To Do, and each begins when it can.
func (p *Project) StartWorkflow(ctx context.Context, name string) (Workflow, error) {
	return p.rooms.Workflows.Start(ctx, name)
}

// PauseWorkflow suspends its tasks' agents in this clone. An open run is left to finish, since stopping it would block its card.
func (p *Project) PauseWorkflow(ctx context.Context, name string) (Workflow, error) {
	return p.rooms.Workflows.Pause(ctx, name)
}
