package merge

import (
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/workdir"
)

// warnOfWorktree names the work in the task's checkout that a merge of branch leaves out.
func (m Merger) warnOfWorktree(ctx context.Context, branch schema.Branch) {
	if !m.Record.Live() {
		return
	}
	checkout := m.Record.Checkout()
	changed, _ := workdir.At(m.Git, checkout).Changed(ctx, "normal")
	if len(changed) > 0 {
		m.Notify.Warnf("uncommitted work in %s is not part of the merge: %s", checkout, report.Some(changed))
	}
	if m.Record.Borrowed != "" {
		return
	}
	current, err := workdir.CurrentBranch(checkout)
	if err != nil || current == branch {
		return
	}
	m.Notify.Warnf("the task's worktree is on %s, and only %s is merged", report.Head(current), branch)
}

func (m Merger) warnOfRescues(ctx context.Context) {
	refs, _ := m.Rescues.List(ctx)
	for _, ref := range refs {
		m.Notify.Warnf("the task's uncommitted files are not part of the merge; %s", rescue.HowToRecover(ref))
	}
}

// cleanCheckoutOn returns the checkout that is on base, if any, and refuses one with work in progress.
func (m Merger) cleanCheckoutOn(ctx context.Context, base schema.Branch) (string, error) {
	checkout, err := gitadmin.CheckoutOn(ctx, m.Git, m.MainCheckout, base)
	if err != nil || checkout == "" {
		return "", err
	}
	r, err := repo.Open(checkout)
	if err != nil {
		return "", err
	}
	defer r.Close()
	if operation := r.Operation(); operation != "" {
		return "", fmt.Errorf("%s is checked out in %s, which is in the middle of a %s; finish or abort that first",
			base, checkout, operation)
	}
	changed, err := workdir.At(m.Git, checkout).Changed(ctx, "no")
	if err != nil {
		return checkout, err
	}
	if len(changed) > 0 {
		return checkout, fmt.Errorf("%s is checked out in %s, which has uncommitted changes (%s); "+
			"commit or stash them first", base, checkout, report.Some(changed))
	}
	return checkout, nil
}
