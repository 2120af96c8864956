// Package report makes the notices about worktrees, and words their lists and counts.
package report

import (
	"fmt"
	"strings"

	"kangentic/schema"
)

// Notifier receives notices.
type Notifier func(schema.Notice)

// Infof sends a notice of how an operation goes.
func (n Notifier) Infof(format string, args ...any) { n(schema.AboutWorktree.Infof(format, args...)) }

// Warnf sends a warning.
func (n Notifier) Warnf(format string, args ...any) { n(schema.AboutWorktree.Warnf(format, args...)) }

// Some names the first few of a list.
func Some(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Commits words a count of commits.
func Commits(n int) string {
	if n == 1 {
		return "1 commit"
	}
	return fmt.Sprintf("%d commits", n)
}

// Head names what a checkout is on, given its current branch.
func Head(current schema.Branch) string {
	if current == "" {
		return "a detached HEAD"
	}
	return string(current)
}
