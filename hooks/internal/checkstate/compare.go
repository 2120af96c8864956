package checkstate

import (
	"context"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/codetree"
	"kangentic/schema"
)

// Code says where a task's code is: in its worktree if it has one, and otherwise at its branch's tip.
type Code struct {
	Dir string
	Tip repo.Hash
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

// difference returns a file of the code that is not as it was checked, if there is one.
// It runs git only if a file's date has changed since it last did.
func (s Store) difference(
	ctx context.Context, git *repo.Repo, task schema.TaskID, checked codetree.ID, code Code,
) (string, error) {
	if code.Dir != "" {
		code.Tip = "" // a commit changes no file
	}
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
	if codetree.IsSettled(lastChange, began) {
		_ = writeGob(s.Home.CheckComparison(task), next) // without it, the next reader asks git again
	}
	return next.Differs, nil
}
