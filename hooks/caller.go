package hooks

import (
	"cmp"
	"os"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// caller is who gives a command. It is what the environment says, so the rules
// that rest on it guard against mistakes and are no sandbox.
type caller struct {
	Actor schema.Actor     `json:"actor"`
	Agent schema.AgentName `json:"agent,omitempty"`
	// Task and Session are set for an agent that kangentic started.
	Task    schema.TaskID    `json:"task,omitempty"`
	Session schema.SessionID `json:"session,omitempty"`
	// home is the git folder of that task's project.
	home string
}

// identify looks for the environment's session in the project at commonDir, then in the user's others.
// named is the agent that a front end speaks for, if any.
func identify(commonDir string, named schema.AgentName) caller {
	task := schema.TaskID(os.Getenv(session.EnvTaskID))
	id := schema.SessionID(os.Getenv(session.EnvSessionID))
	if task.Valid() && id != "" {
		known, _ := knownProjects() // a project that cannot be read has no session to find
		for _, dir := range append([]string{commonDir}, known...) {
			records, _ := sessionsIn(dir).History(task)
			if at := slices.IndexFunc(records, func(r session.Record) bool { return r.ID == id }); at >= 0 && dir != "" {
				return caller{Actor: schema.ActorAgent, Agent: records[at].Agent, Task: task, Session: id, home: dir}
			}
		}
	}
	named = cmp.Or(schema.AgentName(os.Getenv(session.EnvStartedBy)), named)
	switch {
	case named != "":
		return caller{Actor: schema.ActorAgent, Agent: named}
	case os.Getenv(automation.EnvRow) != "":
		return caller{Actor: schema.ActorAutomation}
	}
	return caller{Actor: schema.ActorPerson}
}

// ownsTask reports whether the caller is the agent of that task.
func (p *Project) ownsTask(id schema.TaskID) bool {
	return p.caller.Task == id && p.caller.home == p.repo.CommonDir
}

func (p *Project) author() (gitboard.Author, error) {
	person, err := p.identity()
	return gitboard.Author{By: person, Actor: p.caller.Actor, Agent: p.caller.Agent, Clone: p.clone}, err
}

// needsPerson refuses what only a person may do. command is how they would.
func (c caller) needsPerson(command string) error {
	if c.Actor == schema.ActorPerson {
		return nil
	}
	return schema.Forbidden.Errorf("", "that is for a person to do, not for an %s; ask them to run `kangentic %s`", c.Actor, command)
}

// require refuses an agent that lacks a permission.
func (p *Project) require(permission schema.BoardPermission) error {
	if agent := p.caller.Agent; p.caller.Actor == schema.ActorAgent && !p.config.Agent.Grants(agent, permission) {
		return schema.Forbidden.Errorf("", "%s lacks the %s permission on this board; say in a comment what should change, "+
			"or ask a person to add it to agent.boardPermissions.%[1]s", agent, permission)
	}
	return nil
}

// permit checks a drafted command against the caller's permissions, and the gates.
func (p *Project) permit(d *gitboard.Draft) (err error) {
	if p.caller.Actor == schema.ActorPerson {
		return nil
	}
	needs := gitboard.Needs(d.Events())
	for _, permission := range schema.BoardPermissions() {
		if needs[permission] {
			err = cmp.Or(err, p.require(permission))
		}
	}
	return cmp.Or(err, d.CheckGates(p.caller.Task))
}
