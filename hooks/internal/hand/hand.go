// Package hand puts a task's worktree at a person's hand: where it is, and the environment for a program that works in it.
package hand

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service finds tasks' worktrees.
type Service struct {
	Board     Board
	Cards     Cards
	Variables Variables
	Caller    policy.Caller
}

// Workplace is where a task's files are.
type Workplace struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Path    string        `json:"path"`
	Branch  schema.Branch `json:"branch"`
	// Env is the whole environment for a program there. Only Enter fills it in.
	Env []string `json:"-"`

	// serverPort is 0 unless the task runs a server.
	serverPort int
}

// Find returns a task's workplace. It makes no worktree, and never offers another checkout in place of one.
func (s *Service) Find(ctx context.Context, name string) (Workplace, error) {
	task, err := s.Cards.WithWorktree(ctx, name)
	if err != nil {
		return Workplace{}, err
	}
	place := Workplace{Task: task.ID, ShortID: task.ShortID, Path: task.Worktree, Branch: task.Branch}
	if task.Server != nil {
		place.serverPort = task.Server.Port
	}
	return place, nil
}

// Enter is Find for a caller that will run a program there.
func (s *Service) Enter(ctx context.Context, name string) (Workplace, error) {
	place, err := s.Find(ctx, name)
	if err != nil {
		return Workplace{}, err
	}
	if !s.Caller.OwnsTask(place.Task) {
		if err := s.Caller.Require(schema.MayEdit); err != nil {
			return Workplace{}, err
		}
	}
	task, err := s.Board.Find(ctx, string(place.Task))
	if err != nil {
		return Workplace{}, err
	}
	values, err := s.Variables.Of(ctx, task.Card)
	if err != nil {
		return Workplace{}, err
	}
	place.Env = s.keepCaller(environ(place, values), place.Task)
	return place, nil
}

// keepCaller makes the program count as whoever asked for it: it names the task, but is not the task's agent.
func (s *Service) keepCaller(env []string, task schema.TaskID) []string {
	if s.Caller.OwnsTask(task) {
		return env
	}
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, session.EnvSessionID+"=") })
	if s.Caller.IsAgent() {
		return append(env, session.EnvStartedBy+"="+string(s.Caller.Agent))
	}
	return env
}

// environ is what a shortcut gets, and the task's port if it has one.
func environ(place Workplace, values schema.Variables) []string {
	env := automation.Script{Variables: values, Dir: place.Path}.Environ()
	env = append(env, "PWD="+place.Path)
	port := values["port"]
	if place.serverPort != 0 {
		port = strconv.Itoa(place.serverPort)
	}
	if port != "" {
		env = append(env, "PORT="+port)
	}
	return env
}
