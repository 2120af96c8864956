// Package detached holds the lives of the processes that the program starts for itself: supervisors, agents' hooks,
// and the short-lived ones that react to a session, finish a handover or move waiting cards on.
package detached

import (
	"context"
	"io"
	"log"
	"os"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/proc"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/turnend"
	"kangentic/schema"
)

// Supervise is the life of the supervisor of an agent or of a background process.
func Supervise(ctx context.Context, target selfcall.Session) error {
	clone, process := home.OfSessions(target.Dir)
	callbacks := agentCallbacks(context.WithoutCancel(ctx), clone.Board())
	if process != "" {
		callbacks = processCallbacks(context.WithoutCancel(ctx), proc.ProcessName(process))
	}
	return session.Open(target.Dir).Supervise(ctx, target.Task, target.ID, callbacks)
}

func agentCallbacks(ctx context.Context, board home.Board) session.Callbacks {
	return session.Callbacks{
		Changed: func(record session.Record) {
			if err := inbox.NoteInterruption(board, record); err != nil {
				log.Print("note the interruption: ", err)
			}
			if err := records.WritePointer(ctx, board.Clone, record); err != nil {
				log.Print("write the session pointer: ", err)
			}
		},
		InUse: func(record session.Record) bool { return isInUse(board, record.Task) },
		Happened: func(event session.Happening) {
			if err := passOn(board, event); err != nil {
				log.Printf("pass on %s: %v", event.Kind, err)
			}
		},
	}
}

// isInUse reports whether a task's last turn is still being dealt with, or its card is being moved. If in doubt, it is.
func isInUse(board home.Board, task schema.TaskID) bool {
	turns := local.Reactions{Home: board, Task: task, Lane: local.TurnLane, Detach: local.StartDetached}
	if busy, err := turns.Busy(); busy || err != nil {
		return true
	}
	return !local.Locks{Home: board}.TaskIsFree(task)
}

// passOn logs what became of a message, and queues every event that calls for more than that.
func passOn(board home.Board, event session.Happening) error {
	if automation.IsMessage(event.Message) {
		return agent.SettleMessage(board, event)
	}
	runs := automation.OpenRunLog(board)
	run := automation.RunID(event.Message)
	switch event.Kind {
	case session.Failed:
		if event.Record.Run != "" {
			return nil // its card is blocked, which says so
		}
	case session.Delivered:
		return runs.Add(automation.Run{ID: run, Status: automation.Succeeded, Detail: "delivered"})
	case session.Undelivered:
		if err := runs.Add(automation.Run{ID: run, Status: automation.Failed, Detail: event.Problem}); err != nil {
			return err
		}
		if event.Unsent {
			return nil // whoever stopped the session knows, and a failure is announced by itself
		}
	}
	queue := local.Reactions{Home: board, Task: event.Record.Task, Lane: local.NoticeLane, Detach: local.StartDetached}
	if turnend.Handles(event) {
		queue.Lane = local.TurnLane
	}
	return queue.Add(event)
}

func processCallbacks(ctx context.Context, name proc.ProcessName) session.Callbacks {
	return session.Callbacks{Changed: func(record session.Record) {
		endedByItself := !record.State.Live() && !record.Paused
		if !endedByItself {
			return
		}
		if err := announceProcessEnd(ctx, name, record); err != nil {
			log.Print("announce the end: ", err)
		}
	}}
}

func announceProcessEnd(ctx context.Context, name proc.ProcessName, record session.Record) error {
	// A supervisor works in its folder of sessions. Unlike its arguments, that follows a repository that is moved.
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	clone, _ := home.OfSessions(dir)
	rooms, err := open.Unattended(ctx, clone.Board())
	if err != nil {
		return err
	}
	defer rooms.Close()
	return rooms.Processes.AnnounceEnd(ctx, name, record)
}

// AgentHook is the life of an agent's hook.
func AgentHook(ctx context.Context, target selfcall.Session, args []string, in io.Reader, out io.Writer) error {
	clone, _ := home.OfSessions(target.Dir)
	authorizer := policy.Authorizer{Home: clone.Board(), Now: time.Now}
	releaser := session.Releaser{Decide: authorizer.Release, Answer: out}
	return session.Open(target.Dir).Hook(ctx, target.Task, target.ID, args, in, releaser)
}
