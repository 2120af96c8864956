// Package doctor checks what kangentic needs on a machine and in a repository, and says what to do about what is missing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/status"
	"kangentic/schema"
)

// Health is the outcome of a check.
type Health string

// The outcomes. With a warning the board works, but something that it offers does not.
const (
	Healthy Health = "ok"
	Warning Health = "warning"
	Broken  Health = "problem"
)

// Check is one finding of Doctor.
type Check struct {
	Name   string `json:"name"`
	Health Health `json:"health"`
	Detail string `json:"detail"`
}

type checkup []Check

// Doctor checks what kangentic needs in dir, and says what to do about what is missing.
func Doctor(ctx context.Context, dir string) []Check {
	var checks checkup
	version, err := repo.CheckGit(ctx)
	checks.add("git", version, Broken, err)
	needed := checks.addProject(ctx, dir)
	checks.add("sessions", "supported on this system", Warning, session.Supported())
	agents, err := config.Agents(ctx, dir)
	if err != nil {
		checks.add("config", "", Broken, err)
	}
	for _, agent := range agents {
		wanted := agent.Default || slices.Contains(needed, agent.Name)
		needed = slices.DeleteFunc(needed, func(name schema.AgentName) bool { return name == agent.Name })
		if agent.Installed {
			checks.add("agent "+string(agent.Name), strings.TrimSpace(agent.Version+" "+agent.Path), Warning, nil)
		} else if wanted {
			checks.add("agent "+string(agent.Name), "", Warning, errors.New(agent.Problem))
		}
	}
	for _, name := range needed {
		checks.add("agent "+string(name), "", Warning, fmt.Errorf(
			"a column uses it, but it is unknown here; define it with `kangentic config set agent.custom.%s '[\"PROGRAM\", \"{{prompt}}\"]'`", name))
	}
	return checks
}

// add reports detail, or err with the given health.
func (c *checkup) add(name, detail string, failing Health, err error) {
	if err != nil {
		*c = append(*c, Check{name, failing, err.Error()})
	} else {
		*c = append(*c, Check{name, Healthy, detail})
	}
}

// addProject returns the agents that the columns name.
func (c *checkup) addProject(ctx context.Context, dir string) (needed []schema.AgentName) {
	r, err := repo.Open(dir)
	if err != nil {
		c.add("repository", "", Broken, err)
		return nil
	}
	c.add("repository", r.CommonDir, Broken, nil)
	person, err := r.Identity(ctx)
	c.add("identity", person, Broken, err)
	p, err := open.Project(ctx, open.Options{Dir: dir, Notify: func(string) {}})
	var status status.Status
	if err == nil {
		defer p.Close()
		status, err = p.Status.Status(ctx)
	}
	c.add("board", fmt.Sprintf("on branch %s", status.BoardBranch), Broken, err)
	if err != nil {
		return nil
	}
	for _, problem := range status.Problems {
		c.add("change file", "", Broken, fmt.Errorf("%s: %s", problem.File, problem.Cause))
	}
	switch {
	case p.Layout.Unreadable != nil:
		c.add("layout", "", Broken, p.Layout.Unreadable)
	case status.LayoutPending || len(status.Unapproved) > 0:
		c.add("layout", "", Warning, errors.New("changes or permissions wait for `kangentic apply`"))
	default:
		c.add("layout", fmt.Sprintf("%d columns", len(p.Layout.Layout.Columns)), Broken, nil)
	}
	for _, column := range p.Layout.Layout.Columns {
		if column.AgentOverride != "" && !slices.Contains(needed, column.AgentOverride) {
			needed = append(needed, column.AgentOverride)
		}
	}
	return needed
}
