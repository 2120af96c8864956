package hooks

import (
	"context"
	"io"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/detached"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/scriptrun"
	"kangentic/schema"
)

// These are the lives of the processes that the program starts for itself. adapters/selfcall has their arguments.

// Lane is a series of a task's session events that must be handled in order.
type Lane = local.Lane

// Supervise is the life of a supervisor process. dir is the folder of a clone's sessions.
func Supervise(ctx context.Context, dir string, task schema.TaskID, id schema.SessionID) error {
	return detached.Supervise(ctx, selfcall.Session{Dir: dir, Task: task, ID: id})
}

// AgentHook is the life of an agent's hook. dir is the folder of a clone's sessions.
func AgentHook(ctx context.Context, dir string, task schema.TaskID, id schema.SessionID, args []string, in io.Reader, out io.Writer) error {
	return detached.AgentHook(ctx, selfcall.Session{Dir: dir, Task: task, ID: id}, args, in, out)
}

// React handles what has happened in a task's sessions.
func React(ctx context.Context, commonDir string, task schema.TaskID, lane Lane) error {
	return detached.React(ctx, boardIn(commonDir), task, lane)
}

// FinishHandover does the rest of a move that a task's own agent made.
func FinishHandover(ctx context.Context, commonDir string, task schema.TaskID) error {
	return detached.FinishHandover(ctx, boardIn(commonDir), task)
}

// Advance moves the waiting cards on.
func Advance(ctx context.Context, commonDir string) error {
	return detached.Advance(ctx, boardIn(commonDir))
}

// RunScript is the life of a script's process. What goes wrong in the script is a failure, with the cause as its reply.
func RunScript(ctx context.Context, commonDir string, id schema.TaskID, out io.Writer) error {
	return scriptrun.Run(ctx, boardIn(commonDir), id, out)
}

func boardIn(commonDir string) home.Board { return home.Clone{GitDir: commonDir}.Board() }
