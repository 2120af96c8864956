package worktrees

import (
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/environ"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/hookfiles"
	"kangentic/worktrees/internal/workdir"
)

// Inspection says how new worktrees would turn out.
type Inspection struct {
	// Folder is where they go. It is empty if worktrees are turned off.
	Folder string
	// WhyInside says why that is not beside the checkout, unless a setting names it.
	WhyInside string
	// Hooks says why git's hooks would not run in them, if they would not.
	Hooks string
	// Python says which virtualenv their agents would go without, if any.
	Python string
}

// Inspect changes nothing.
func (m *Manager) Inspect(ctx context.Context) (Inspection, error) {
	var found Inspection
	if !m.options.Enabled {
		return found, nil
	}
	var err error
	found.Folder, err = folder.Parent(m.repo, m.options.Dir)
	if err != nil || m.repo.MainCheckout == "" {
		return found, err
	}
	if m.options.Dir == "" {
		found.WhyInside = folder.WhyNotBeside(m.repo.MainCheckout)
	}
	if python := environ.Foresee(m.repo, repo.Environ()); python != "" {
		found.Python = withoutPython(python)
	}
	hooks, err := hookfiles.In(ctx, workdir.At(m.repo, m.repo.MainCheckout))
	if err != nil {
		return found, fmt.Errorf("look at git's hooks: %w", err)
	}
	found.Hooks, err = hooks.ProblemAhead(ctx)
	return found, err
}
