package hooks

import (
	"context"

	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/task"
	"kangentic/schema"
)

// Deletion is a task that was deleted, or that an agent has asked to delete.
type Deletion = task.Deletion

// Answer is a person's yes or no to what a task waits for.
type Answer = task.Answer

// Answered is what came of an Answer.
type Answered = task.Answered

// Subject says what an Answer is to, where a task waits for both.
type Subject = task.Subject

// An answer passes a gate, or decides an agent's request to delete the task.
const (
	GateSubject   = task.GateSubject
	DeleteSubject = task.DeleteSubject
)

// Move says where a card goes.
type Move = task.Move

// Retry says how a blocked card is run again.
type Retry = task.Retry

// Spawn says whose agent to start, and where.
type Spawn = task.Spawn

// NewTask is a task to add. Only Title is required.
type NewTask = task.NewTask

// BacklogItem returns a task, if it is in the backlog.
func (p *Project) BacklogItem(ctx context.Context, name string) (schema.TaskID, error) {
	return p.rooms.Tasks.BacklogItem(ctx, name)
}

// Promote puts backlog items on the board, in To Do unless a column is named. Each keeps its id, comments and attachments.
func (p *Project) Promote(ctx context.Context, names []string, column string) (promoted []Moved, err error) {
	return p.rooms.Tasks.Promote(ctx, names, column)
}

// Delete takes a task off the board, stops its agent and removes its worktree.
// Its work stays in git, unless force asks for the branch and rescue to go too.
// An agent other than the super agent only asks for it.
func (p *Project) Delete(ctx context.Context, name string, force bool) (Deletion, error) {
	return p.rooms.Tasks.Delete(ctx, name, force)
}

// Answer passes a card through its gate, or decides an agent's request to delete it.
func (p *Project) Answer(ctx context.Context, answer Answer, subject Subject) (Answered, error) {
	return p.rooms.Tasks.Answer(ctx, answer, subject)
}

// Move moves or reorders a card, and does what its new column asks for.
func (p *Project) Move(ctx context.Context, move Move) (Moved, error) {
	return p.rooms.Tasks.Move(ctx, move)
}

// Undo takes back the caller's last command in this clone with new events, and
// returns that command's. Taking back a move starts and stops agents as the move back would.
func (p *Project) Undo(ctx context.Context) (undone []LogEntry, err error) {
	return p.rooms.Tasks.Undo(ctx)
}

// Retry gives a blocked card a new run.
func (p *Project) Retry(ctx context.Context, retry Retry) (Moved, error) {
	return p.rooms.Tasks.Retry(ctx, retry)
}

// WaitForColumn returns once a card is in a column, and the move that put it there has finished.
func (p *Project) WaitForColumn(ctx context.Context, name, columnName string) (Task, error) {
	return p.rooms.Tasks.WaitForColumn(ctx, name, columnName)
}

// Spawn starts or resumes a task's agent. A card in To Do first moves to the first column that runs agents.
func (p *Project) Spawn(ctx context.Context, spawn Spawn) (Moved, error) {
	return p.rooms.Tasks.Spawn(ctx, spawn)
}

// Resume continues a task's suspended conversation.
func (p *Project) Resume(ctx context.Context, name string) (Moved, error) {
	return p.rooms.Tasks.Resume(ctx, name)
}

// Transfer moves a task that has not been started to another project's board, with its comments and
// attachments. It starts no agent. The copy is made first, so a failure in between loses nothing.
func (p *Project) Transfer(ctx context.Context, name string, target *Project, column string) (Task, error) {
	return p.rooms.Tasks.Transfer(ctx, name, target.rooms.Tasks, column)
}

// Cancel moves a task to Done as one that will not be done, and with it every task that has not started and waits for it.
func (p *Project) Cancel(ctx context.Context, name, reason string) (canceled []Task, err error) {
	return p.rooms.Tasks.Cancel(ctx, name, reason)
}

// Add creates a task. In a column that runs agents it starts one, as a move would.
func (p *Project) Add(ctx context.Context, task NewTask) (Moved, error) {
	return p.rooms.Tasks.Add(ctx, task)
}

// Moved is a task after a command that may have changed its column.
type Moved = engine.Moved

// DeleteRequest is an agent's wish to delete a task. It stays in this clone until a person answers it.
type DeleteRequest = local.DeleteRequest
