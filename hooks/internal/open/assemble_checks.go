package open

import (
	"kangentic/hooks/internal/checks"
	"kangentic/schema"
)

// assembleChecks builds the room that runs the checks.
func (r *Rooms) assembleChecks() {
	r.Checks = &checks.Service{
		Variables: r.Variables,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Layout:    r.Layout,
		Notices:   r.Notices.About(schema.AboutTask),
		Now:       r.Now,
		Repo:      r.Repo,
		States:    r.CheckStates,
	}
}
