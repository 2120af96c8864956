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
	// Tip is the newest commit of the work. With a Dir, it is empty if this clone knows of none.
	Tip repo.Hash
}

// CodeOf takes a task's worktree, which may be empty, and how its work stands, which may be nil.
func CodeOf(worktree string, answer *work.Answer) Code {
	if answer == nil || answer.State == schema.WorkUnknown {
		return Code{Dir: worktree}
	}
	return Code{Dir: worktree, Tip: answer.Tip}
}

// Lagging is why a worktree that Lags gives a task no result.
const Lagging = "its worktree lacks the latest commit of its branch; check out the branch there, or pull it"

// Lags reports whether the worktree lacks some of the work, such as a commit that a teammate has pushed.
// Its files are then not the code that would land.
func (c Code) Lags() (bool, error) {
	if c.Dir == "" || c.Tip == "" {
		return false, nil
	}
	checkout, err := repo.Open(c.Dir)
	if err != nil {
		return false, err
	}
	defer checkout.Close()
	head, err := checkout.Resolve("HEAD")
	if head == "" || err != nil {
		return true, err
	}
	divergence, err := checkout.Compare(head, c.Tip)
	return divergence.Behind > 0, err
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
	Finding finding
	Paths   []string
}

// finding is a comparison without its paths.
type finding struct {
	Checked codetree.ID
	Code    Code
	// Differs is a file that is not as it was checked, or empty.
	Differs string
	Stamp   codetree.Stamp
}

func (f finding) isOf(checked codetree.ID, code Code) bool {
	return f.Checked == checked && f.Code == code
}

func (c comparison) holds() bool {
	stamp, _ := codetree.StampOf(c.Finding.Code.Dir, c.Paths)
	return stamp == c.Finding.Stamp
}

// lastComparison is of no code if it is missing or damaged.
func (s Store) lastComparison(task schema.TaskID) comparison {
	var last comparison
	if readGob(s.Home.Checks().Comparison(task), &last) != nil {
		return comparison{}
	}
	return last
}

// staleness says why a task's code is not the tree that was checked, if it is not.
// It runs git only if a file's date has changed since it last did.
func (r *Reader) staleness(ctx context.Context, task schema.TaskID, checked codetree.ID, code Code) (string, error) {
	found, known := r.memory.recall(task, checked, code)
	if known {
		return found.reason(), nil
	}
	began := time.Now()
	last := r.service.lastComparison(task)
	if last.Finding.isOf(checked, code) && last.holds() {
		r.memory.keep(task, last.Finding, began)
		return last.Finding.reason(), nil
	}

	lags, err := code.Lags()
	if err != nil {
		return "", err
	}
	if lags { // only a result for the branch itself counts
		reason, err := r.staleness(ctx, task, checked, Code{Tip: code.Tip})
		if reason != "" {
			reason = Lagging
		}
		return reason, err
	}
	r.usingGit.Lock()
	defer r.usingGit.Unlock()
	found, err = r.service.compare(ctx, r.service.Repo, task, checked, code)
	r.memory.keep(task, found, began)
	return found.reason(), err
}

func (f finding) reason() string {
	if f.Differs == "" {
		return ""
	}
	return f.Differs + " has changed since the checks ran"
}

// compare asks git, and saves the answer for the next reader.
func (s Store) compare(
	ctx context.Context, git *repo.Repo, task schema.TaskID, checked codetree.ID, code Code,
) (finding, error) {
	began := time.Now()
	now, err := code.List(ctx, git)
	if err != nil {
		return finding{}, err
	}
	found := finding{Checked: checked, Code: code}
	paths := now.Paths
	if now.Tree.ID() != checked {
		var then codetree.Tree
		_ = readGob(s.Home.Checks().Tree(task), &then) // a new run may be replacing it
		if then.ID() != checked {
			return finding{Differs: "a file"}, nil
		}
		found.Differs = then.Differences(now.Tree)[0]
		if code.Dir != "" && !now.Tree.IsSubmodule(found.Differs) {
			paths = []string{found.Differs}
		}
	}
	// Without a stamp the next reader asks git again, as it does if the comparison cannot be written.
	if stamp, lastChange := codetree.StampOf(code.Dir, paths); codetree.IsSettled(lastChange, began) {
		found.Stamp = stamp
	}
	_ = writeGob(s.Home.Checks().Comparison(task), comparison{Finding: found, Paths: paths})
	return found, nil
}
