package hooks

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Spawn says whose agent to start, and where.
type Spawn struct {
	// Task may be empty: then it is the one that owns the current branch, or a new one with Title.
	Task               string
	Title, Description string
	Agent              schema.AgentName
	// Here runs the agent in the current checkout, and binds its branch to the task.
	Here  bool
	Fresh bool
}

// Spawn starts or resumes a task's agent. A card in To Do first moves to the first column that runs agents.
func (p *Project) Spawn(ctx context.Context, spawn Spawn) (Moved, error) {
	current, err := p.repo.CurrentBranch()
	if err != nil {
		return Moved{}, err
	}
	var id schema.TaskID
	var firstColumn string
	err = p.view(ctx, func(b *gitboard.Board) (err error) {
		if id, err = p.taskToSpawn(b, spawn, current); id != "" || err != nil {
			return err
		}
		column, err := b.Columns.FirstWithAgents()
		if err == nil {
			firstColumn = column.Name
		}
		return err
	})
	if err != nil {
		return Moved{}, err
	}
	c := change{task: id, record: func(d *gitboard.Draft) error { return leaveTodo(d, id) }}
	if id == "" {
		if c, err = p.creation(NewTask{Title: spawn.Title, Description: spawn.Description, Column: firstColumn}); err != nil {
			return Moved{}, err
		}
	}
	c.intent = transition.Spawn
	c.agent = spawn.Agent
	c.here = spawn.Here
	c.fresh = spawn.Fresh
	if !spawn.Here && current != p.defaultBases()[0] && (p.owner == "" || p.owner != id) {
		c.base = current
	}
	return p.transit(ctx, c)
}

// taskToSpawn returns no id if a task is to be created.
func (p *Project) taskToSpawn(b *gitboard.Board, spawn Spawn, current schema.Branch) (schema.TaskID, error) {
	name := spawn.Task
	if name == "" {
		if owners := b.OnBranch(current); len(owners) == 1 {
			name = string(owners[0])
		} else if len(owners) > 1 && spawn.Title == "" {
			return "", fmt.Errorf("%d tasks are bound to branch %s; name one", len(owners), current)
		}
	}
	if name == "" {
		if spawn.Title == "" {
			return "", errors.New("no task owns the current branch; name one, or create one with --title")
		}
		return "", nil
	}
	task, err := b.Find(name)
	if err != nil {
		return "", err
	}
	if spawn.Title == "" || spawn.Title == task.Title {
		return task.ID, nil
	}
	if spawn.Here {
		return "", fmt.Errorf("branch %s belongs to %s; leave out --title to start that, or --here to cut a new branch from it", current, b.Describe(task.Card))
	}
	return "", nil
}

func leaveTodo(d *gitboard.Draft, id schema.TaskID) (err error) {
	task := d.Current(id)
	column := d.Columns.Of(task.Column)
	switch column.Role {
	case schema.RoleDone:
		return fmt.Errorf("%s is in %s; `kangentic move %s COLUMN` brings it back and resumes it", d.Describe(task.Card), column.Name, d.ShortID(id))
	case schema.RoleTodo, schema.RoleBacklog:
		if column, err = d.Columns.FirstWithAgents(); err != nil {
			return err
		}
	}
	return d.Move(id, column, gitboard.Place{})
}

// Resume continues a task's suspended conversation.
func (p *Project) Resume(ctx context.Context, name string) (Moved, error) {
	task, err := p.sessionTask(ctx, name)
	if err != nil {
		return Moved{}, err
	}
	return p.transit(ctx, change{task: task.ID, intent: transition.Spawn, record: func(d *gitboard.Draft) error { return leaveTodo(d, task.ID) }})
}
