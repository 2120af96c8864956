package survey

import (
	"context"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// checkOwnCopies is for work that has landed by a teammate's copy of the branch. The work is still outstanding if this
// clone's copy has commits that the teammate never had, and the base lacks them.
func (e *examiner) checkOwnCopies(ctx context.Context, subjects []*subject) error {
	for _, sub := range subjects {
		if sub.State != schema.WorkLanded {
			continue
		}
		leftOut, err := e.hasLeftOutCommits(ctx, sub)
		if err != nil {
			return err
		}
		if !leftOut {
			continue
		}
		own := *sub
		own.Finding = &Finding{Branch: sub.Branch, Local: true, Tip: sub.local}
		own.own = nil
		if err := e.settle(ctx, []*subject{&own}); err != nil {
			return err
		}
		if own.State.IsOutstanding() {
			*sub.Finding = *own.Finding
		}
	}
	return nil
}

// hasLeftOutCommits reports whether the local branch has commits that the teammate's copy lacks in any form.
func (e *examiner) hasLeftOutCommits(ctx context.Context, sub *subject) (bool, error) {
	theirs := sub.Tip
	if !e.graph.has(theirs) {
		theirs = sub.fetched // all that they can have started from
	}
	if !sub.Local || sub.local == sub.Tip || theirs == "" || e.graph.inBase(sub.local) || e.graph.leadsTo(sub.local, theirs) {
		return false, nil
	}
	ourMarks, err := authorMarks(ctx, e.git, sub.local, theirs)
	if err != nil {
		return false, err
	}
	theirMarks, err := authorMarks(ctx, e.git, theirs, sub.local)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(ourMarks, func(mark string) bool { return !slices.Contains(theirMarks, mark) }), nil
}

// authorMarks gives the author and date of each commit that only tip has. A rebase or an amendment keeps both.
func authorMarks(ctx context.Context, git *repo.Repo, tip, other repo.Hash) ([]string, error) {
	return revList(ctx, git, []repo.Hash{tip, "^" + other}, "--no-merges", "--no-commit-header", "--format=%at %ae")
}
