package worktrees

import (
	"kangentic/schema"
	"kangentic/worktrees/internal/artifacts"
)

type (
	// Artifacts is a plain copy of what one worktree held besides its commits.
	Artifacts = artifacts.Artifacts
	// Manifest says what was copied and what was not.
	Manifest = artifacts.Manifest
	// Artifact is one file.
	Artifact = artifacts.Artifact
	// Skipped is a file that was not copied or, if its Path ends in a slash, some of the files below a folder.
	Skipped = artifacts.Skipped
	// SkipReason says why a file was not copied.
	SkipReason = artifacts.SkipReason
)

// A file is skipped for its size, for lack of room in the budget, or because it cannot be read as a plain file.
const (
	SkippedTooLarge   = artifacts.SkippedTooLarge
	SkippedNoRoom     = artifacts.SkippedNoRoom
	SkippedLink       = artifacts.SkippedLink
	SkippedSpecial    = artifacts.SkippedSpecial
	SkippedUnreadable = artifacts.SkippedUnreadable
)

// Artifacts returns the copies that were made for a task, oldest first.
func (m *Manager) Artifacts(task schema.TaskID) ([]Artifacts, error) {
	return m.artifactsOf(task).List()
}

func (m *Manager) artifactsOf(task schema.TaskID) artifacts.Store {
	return artifacts.Store{Dir: m.repo.Home().Artifacts(task), Task: task, Notify: m.notify}
}
