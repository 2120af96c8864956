// Package roomtest opens a project for the rooms' unit tests. The repository, the board and the worktrees are real.
// The clock and the sessions are stand-ins, the store can be made to fail, and no process of ours is started.
//
// A package that uses it calls gittest.Main from its TestMain, which gives it a throw-away home folder.
package roomtest

import (
	"strings"
	"testing"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Agent is the name of the default agent. Its program is never run.
const Agent schema.AgentName = "stub"

// Project is an open project, and the parts that a test controls.
type Project struct {
	// Person and Automation are the same project, as each of those callers sees it.
	Person, Automation *open.Rooms

	Dir      gittest.Dir
	Clock    *Clock
	Store    *Store
	Sessions *Sessions
	// Detached holds the processes that would have been started.
	Detached []selfcall.Call
	Notices  []schema.Notice

	t *testing.T
	// observer reads past Store, so that a test's own checks neither fail nor count as calls.
	observer *open.Rooms
}

// Clock stands still until a test moves it. The store stamps events with the real time.
type Clock struct{ now time.Time }

// Now returns the time that the clock shows.
func (c *Clock) Now() time.Time { return c.now }

// Advance moves the clock forward.
func (c *Clock) Advance(by time.Duration) { c.now = c.now.Add(by) }

// New opens a project in a new repository. columns are the JSON objects of the columns between To Do and Done.
func New(t *testing.T, columns ...string) *Project {
	t.Helper()
	if err := session.Supported(); err != nil {
		t.Skip(err)
	}
	p := &Project{
		Dir:   gittest.Init(t),
		Clock: &Clock{now: time.Date(2030, time.January, 1, 9, 0, 0, 0, time.UTC)},
		t:     t,
	}
	p.Dir.Commit("kangentic.json", layoutOf(columns))
	settings, err := config.Open(p.Dir.Path, false)
	Must(t, err)
	Must(t, settings.Set("notifications.desktop", "false"))
	loaded, err := open.Load(t.Context(), p.Options())
	Must(t, err)

	parts := loaded.Parts
	parts.Config.Agent.Default = Agent
	parts.Config.Agent.Custom = map[schema.AgentName][]string{Agent: {"git", "{{prompt}}"}}
	p.Sessions = newSessions(parts.Sessions, p.Clock)
	parts.Sessions = p.Sessions
	parts.Now = p.Clock.Now
	parts.Detach = func(call selfcall.Call) error {
		p.Detached = append(p.Detached, call)
		return nil
	}
	p.observer = open.Assemble(parts, policy.Person())
	t.Cleanup(p.observer.Close)

	p.Store = &Store{Store: parts.Store}
	parts.Store = p.Store
	p.Person = open.Assemble(parts, policy.Person())
	p.Automation = p.Person.Unattended()
	return p
}

func layoutOf(columns []string) string {
	all := []string{`{"name": "To Do", "role": "todo"}`}
	all = append(all, columns...)
	all = append(all, `{"name": "Done", "role": "done"}`)
	return `{"version": 1, "columns": [` + strings.Join(all, ",\n") + "]}\n"
}

// Options opens the project's repository, and collects the notices in Notices.
func (p *Project) Options() open.Options {
	collect := func(notice schema.Notice) { p.Notices = append(p.Notices, notice) }
	return open.Options{Dir: p.Dir.Path, OnNotice: collect}
}

// AgentOf returns the project as the agent in a task's latest session sees it.
func (p *Project) AgentOf(id schema.TaskID) *open.Rooms {
	record := p.Sessions.Of(id)
	return open.Assemble(p.Person.Parts, policy.Caller{
		Actor:       schema.ActorAgent,
		Agent:       record.Agent,
		Task:        id,
		Session:     record.ID,
		InThisClone: true,
		Rules:       p.Person.Config.Agent,
	})
}
