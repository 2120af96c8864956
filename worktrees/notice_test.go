package worktrees_test

import (
	"slices"
	"testing"

	"kangentic/schema"
	"kangentic/worktrees"
)

func TestOnNoticeGetsDataInPlaceOfNotify(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var notices []schema.Notice
	p.options.OnNotice = func(n schema.Notice) { notices = append(notices, n) }
	p.start().Write("draft.txt", "draft")

	_, err := p.manager().Merge(t.Context(), worktrees.Request{Task: task, Branch: branch}, "A <a@example.com>")
	must(t, err)
	p.release(worktrees.ReleaseOptions{Artifacts: true})

	p.silent()
	if len(notices) != 2 {
		t.Fatalf("got notices %v, want one from the merge and one from the release", notices)
	}
	leftOut, copied := notices[0], notices[1]
	equal(t, leftOut.Kind, schema.AboutWorktree)
	equal(t, leftOut.Severity, schema.SeverityWarning)
	contains(t, leftOut.String(), "warning: uncommitted work in")
	equal(t, copied.Severity, schema.SeverityInfo)
	offersArtifacts := slices.ContainsFunc(copied.Next, func(a schema.Action) bool { return a.Op == schema.OpArtifacts })
	equal(t, offersArtifacts, true)
	contains(t, copied.Text, "`kangentic artifacts "+string(task)+"` lists them")
}

func TestABoundCheckoutOnAnotherBranchOffersToBindAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.options.Enabled = false
	p.Git("switch", "--create", "mine")
	p.ensure(worktrees.Request{Here: true})
	p.Git("switch", "main")

	_, _, err := p.try(worktrees.Request{Branch: "mine"})
	if err == nil {
		t.Fatal("the task started on a branch that is not its own")
	}
	notice := schema.NoticeOf(err)
	equal(t, notice.Kind, schema.ErrorConflict)
	if len(notice.Next) != 1 {
		t.Fatalf("got actions %v, want one", notice.Next)
	}
	equal(t, notice.Next[0].Command(), "kangentic spawn "+string(task)+" --here")
}
