package home

import (
	"path/filepath"
	"strings"

	"kangentic/schema"
)

// These two are relative to the top of a checkout.
const (
	// BoardsDir holds all that kangentic keeps in a checkout, apart from the layout.
	BoardsDir = ".gitboard"
	// DefaultWorktreesDir holds the tasks' worktrees where they cannot lie beside the checkout.
	DefaultWorktreesDir = BoardsDir + "/worktrees"
)

// WorktreeIncludesName is the name of WorktreeIncludes, as the clone's git config refers to it.
const WorktreeIncludesName = "worktrees.gitconfig"

const worktreeRecordSuffix = ".json"

// WorktreeRecord is what the clone knows of a task's checkout.
func (c Clone) WorktreeRecord(task schema.TaskID) string {
	return filepath.Join(c.Worktrees(), string(task)+worktreeRecordSuffix)
}

// TaskOfWorktreeRecord is the inverse of WorktreeRecord, for the name of a file in Worktrees.
func TaskOfWorktreeRecord(name string) (schema.TaskID, bool) {
	id, ok := strings.CutSuffix(name, worktreeRecordSuffix)
	task := schema.TaskID(id)
	return task, ok && task.Valid()
}

// WorktreeGitLock is held by each git command that works on a task's worktree, even if the command's parent is killed.
func (c Clone) WorktreeGitLock(task schema.TaskID) string {
	return filepath.Join(c.Worktrees(), string(task)+".git")
}

// MergePreview holds the result of merging a task's branch, while git's pre-merge-commit hook looks at it.
func (c Clone) MergePreview(task schema.TaskID) string { return c.path("merging", string(task)) }

// WorktreesLock guards git's config and its list of worktrees.
func (c Clone) WorktreesLock() string { return filepath.Join(c.Worktrees(), "lock") }

// WorktreeIncludes is the git config file that hands each worktree its own settings.
func (c Clone) WorktreeIncludes() string { return c.path(WorktreeIncludesName) }

// KeptWork is a folder for a task's work that a rescue cannot hold. id tells the task's folders apart.
func (c Clone) KeptWork(task schema.TaskID, id string) string {
	return filepath.Join(c.Worktrees(), "kept", string(task)+"-"+id)
}

// WorkCache holds what was last found out about the tasks' work and one base. It may be deleted at any time.
func (c Clone) WorkCache(base schema.Branch) string {
	return c.path("work", string(schema.DigestOf(string(base))))
}

// ClashCache holds which of the work for one base conflicts with which. It lies beside WorkCache, and goes with that.
func (c Clone) ClashCache(base schema.Branch) string { return c.WorkCache(base) + "-clashes" }

// NoNewChecks says for which commits a board branch was last found to have no unknown checks. It goes with WorkCache.
func (c Clone) NoNewChecks(branch schema.Branch) string { return c.WorkCache(branch) + "-checks" }
