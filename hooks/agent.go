package hooks

import (
	"context"
	"io"
	"os"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// Comment adds a remark to a task. If an agent has picked the task up in this clone, it is told once it is idle.
func (p *Project) Comment(ctx context.Context, name, text string) (Task, error) {
	return p.rooms.Tasks.Comment(ctx, name, text)
}

// Pause suspends a task's session. No move starts it again until a person resumes it.
func (p *Project) Pause(ctx context.Context, name string) (Task, error) {
	return p.rooms.Agent.Pause(ctx, name)
}

// Send submits a message to a task's agent, holding it until the agent can take it. From an agent, it is Steer.
func (p *Project) Send(ctx context.Context, name, text string, when session.Timing) (Task, error) {
	return p.rooms.Tasks.Send(ctx, name, text, when)
}

// CancelRetry calls off the automatic retry of a turn that the model's server had no room for.
func (p *Project) CancelRetry(ctx context.Context, name string) (Task, error) {
	return p.rooms.Agent.CancelRetry(ctx, name)
}

// Peek returns the text on a task's terminal.
func (p *Project) Peek(ctx context.Context, name string) (string, error) {
	return p.rooms.Agent.Peek(ctx, name)
}

// Mirror calls show with the text on a task's terminal, now and at each change, until ctx or the agent ends.
func (p *Project) Mirror(ctx context.Context, name string, show func(screen string)) error {
	return p.rooms.Agent.Mirror(ctx, name, show)
}

// Attach connects a terminal to a task's agent until the person detaches or the session ends.
func (p *Project) Attach(ctx context.Context, name string, in *os.File, out io.Writer) (detached bool, err error) {
	return p.rooms.Agent.Attach(ctx, name, in, out)
}

// WaitForState returns once a task's session is in one of the states, and fails if it ends in another.
func (p *Project) WaitForState(ctx context.Context, name string, states []schema.SessionState) (Task, error) {
	return p.rooms.Tasks.WaitForState(ctx, name, states)
}

// Activity records what an agent says it is doing. With no name, the agent is the one that runs this command.
func (p *Project) Activity(ctx context.Context, name string, activity session.Activity, message string) error {
	return p.rooms.Agent.Activity(ctx, name, activity, message)
}

// Steer hands a message to a task's agent, as it is, and does not wait for a busy one. Each attempt is
// logged with its sender. A refusal or a failure is an error too.
func (p *Project) Steer(ctx context.Context, target SessionRef, text string, when session.Timing) (automation.Message, error) {
	return p.rooms.Tasks.Steer(ctx, target, text, when)
}

// Messages returns what was sent to a task's agents, or with no name to all, oldest first.
func (p *Project) Messages(ctx context.Context, name string) ([]automation.Message, error) {
	return p.rooms.Agent.Messages(ctx, name)
}
