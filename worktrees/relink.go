package worktrees

import "kangentic/worktrees/internal/relink"

// Relink mends git's links to the tasks' worktrees, which moving or copying the repository breaks. It is cheap when
// there is nothing to mend, and needs no task's lock.
func (m *Manager) Relink() error { return relink.All(m.repo, m.notify) }
