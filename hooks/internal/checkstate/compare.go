package checkstate

import (
	"context"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/codetree"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// Code says where a task's code is: in its worktree if it has one, and otherwise at its branch's tip.
type Code struct {
	Dir string
	Tip repo.Hash
}

// CodeOf takes a task's worktree, which may be empty, and how its work stands, which may be nil.
func CodeOf(worktree string, answer *work.Answer) Code {
	if worktree != "" {
		return Code{Dir: worktree}
	}
	if answer == nil || answer.State == schema.WorkUnknown {
		return Code{}
	}
	return Code{Tip: answer.Tip}
}

// Exists reports whether the task has any code here.
func (c Code) Exists() bool { return c != Code{} }

// List returns the code as it is now.
func (c Code) List(ctx context.Context, git *repo.Repo) (codetree.Checkout, error) {
	if c.Dir != "" {
		return codetree.OfCheckout(ctx, git, c.Dir)
	}
	tree, err := codetree.OfCommit(ctx, git, c.Tip)
	return codetree.Checkout{Tree: tree}, err
}

// comparison is how some code differed from a checked tree. It holds for as long as Paths have that Stamp.
// To show that nothing has changed takes every path, but to show that something has takes only that one.
type comparison struct {
	Checked codetree.ID
	Code    Code
	// Differs is a file that is not as it was checked, or empty.
	Differs string
	Paths   []string
	Stamp   codetree.Stamp
}

func (c *comparison) holds(checked codetree.ID, code Code) bool {
	if c.Checked != checked || c.Code != code {
		return false
	}
	stamp, _ := codetree.StampOf(code.Dir, c.Paths)
	return stamp == c.Stamp
}

// FilesChanged reports whether a file of a task's worktree may have changed since its checks were last described.
func (s Store) FilesChanged(task schema.TaskID) bool {
	var last comparison
	return readGob(s.Home.CheckComparison(task), &last) != nil || !last.holds(last.Checked, last.Code)
}

// difference returns a file of the code that is not as it was checked, if there is one.
// It runs git only if a file's date has changed since it last did.
func (s Store) difference(
	ctx context.Context, git *repo.Repo, task schema.TaskID, checked codetree.ID, code Code,
) (string, error) {
	var last comparison
	if readGob(s.Home.CheckComparison(task), &last) == nil && last.holds(checked, code) {
		return last.Differs, nil
	}

	began := time.Now()
	now, err := code.List(ctx, git)
	if err != nil {
		return "", err
	}
	next := comparison{Checked: checked, Code: code, Paths: now.Paths}
	if now.Tree.ID() != checked {
		var then codetree.Tree
		_ = readGob(s.Home.CheckedTree(task), &then) // a new run may be replacing it
		differences := then.Differences(now.Tree)
		if then.ID() != checked {
			return "a file", nil
		}
		next.Differs = differences[0]
		if code.Dir != "" && !now.Tree.IsSubmodule(next.Differs) {
			next.Paths = differences[:1]
		}
	}
	var lastChange time.Time
	next.Stamp, lastChange = codetree.StampOf(code.Dir, next.Paths)
	if !codetree.IsSettled(lastChange, began) {
		next.Stamp = codetree.Stamp{} // so that the next reader asks git again
	}
	_ = writeGob(s.Home.CheckComparison(task), next) // likewise if this fails
	return next.Differs, nil
}
