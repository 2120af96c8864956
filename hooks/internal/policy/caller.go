// Package policy says who gives a command, and what they may do: a person anything, and an agent what its
// permissions, the gates and the allowlist let it.
package policy

import (
	"cmp"
	"os"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// Caller is who gives a command. It is what the environment says, so the rules
// that rest on it guard against mistakes and are no sandbox.
type Caller struct {
	Actor schema.Actor
	Agent schema.AgentName
	// Task and Session are set for an agent that kangentic started.
	Task    schema.TaskID
	Session schema.SessionID
	// InThisClone is false if that task belongs to another of the user's projects.
	InThisClone bool
	// Rules say which agent has which permission.
	Rules schema.AgentConfig
}

// Person is the caller of a command that the person has ordered in advance.
func Person() Caller { return Caller{Actor: schema.ActorPerson} }

// Automation is the caller of what happens by itself, or in passing.
func Automation() Caller { return Caller{Actor: schema.ActorAutomation} }

// Identify works out the caller from the environment. named is the agent that a front end speaks for, if any.
func Identify(clone home.Clone, named schema.AgentName, rules schema.AgentConfig) Caller {
	if caller, found := agentOfSession(clone); found {
		caller.Rules = rules
		return caller
	}
	startedBy := schema.AgentName(os.Getenv(session.EnvStartedBy))
	if agent := cmp.Or(startedBy, named); agent != "" {
		return Caller{Actor: schema.ActorAgent, Agent: agent, Rules: rules}
	}
	if os.Getenv(automation.EnvRow) != "" {
		return Automation()
	}
	return Person()
}

// agentOfSession looks for the environment's session in this clone, then in the user's others.
func agentOfSession(here home.Clone) (Caller, bool) {
	task := schema.TaskID(os.Getenv(session.EnvTaskID))
	id := schema.SessionID(os.Getenv(session.EnvSessionID))
	if !task.Valid() || id == "" {
		return Caller{}, false
	}
	clones, _ := local.KnownClones() // a project that cannot be read has no session to find
	if here.GitDir != "" {
		clones = append([]home.Clone{here}, clones...)
	}
	for _, clone := range clones {
		records, _ := session.Open(clone.Sessions()).History(task)
		for _, record := range records {
			if record.ID == id {
				return Caller{Actor: schema.ActorAgent, Agent: record.Agent, Task: task, Session: id, InThisClone: clone == here}, true
			}
		}
	}
	return Caller{}, false
}

// IsPerson reports whether a person gives the command.
func (c Caller) IsPerson() bool { return c.Actor == schema.ActorPerson }

// IsAgent reports whether an agent gives the command.
func (c Caller) IsAgent() bool { return c.Actor == schema.ActorAgent }

// OwnsTask reports whether the caller is the agent of that task.
func (c Caller) OwnsTask(id schema.TaskID) bool { return c.InThisClone && c.Task == id }

// Sender is the caller as the log of messages names it.
func (c Caller) Sender() automation.Sender {
	return automation.Sender{Actor: c.Actor, Agent: c.Agent, Task: c.Task, Session: c.Session}
}

// NeedsPerson refuses an action that only a person may take.
func (c Caller) NeedsPerson(action schema.Action) error {
	if c.IsPerson() {
		return nil
	}
	return schema.Forbidden.Errorf("", "that is for a person to do, not for an %s; ask them to run %s", c.Actor, action)
}

// Require refuses an agent that lacks a permission.
func (c Caller) Require(permission schema.BoardPermission) error {
	if !c.IsAgent() || c.Rules.Grants(c.Agent, permission) {
		return nil
	}
	return schema.Forbidden.Errorf("", "%s lacks the %s permission on this board; say in a comment what should change, "+
		"or ask a person to add it to agent.boardPermissions.%[1]s", c.Agent, permission)
}

// Permit checks a drafted command against the caller's permissions, and the gates.
func (c Caller) Permit(d *gitboard.Draft) error {
	if c.IsPerson() {
		return nil
	}
	needs := gitboard.Needs(d.Events())
	for _, permission := range schema.BoardPermissions() {
		if !needs[permission] {
			continue
		}
		if err := c.Require(permission); err != nil {
			return err
		}
	}
	return d.CheckGates(c.Task)
}
