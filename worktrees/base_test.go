package worktrees_test

import (
	"os"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/schema"
	"kangentic/worktrees"
)

func TestWhichBase(t *testing.T) {
	t.Parallel()
	remote, p := newTeam(t)
	remote.Git("branch", "develop")
	p.Git("branch", "unpushed")
	for want, req := range map[schema.Branch]worktrees.Request{
		"main":     {DefaultBases: []schema.Branch{"", "absent", "-x"}},
		"develop":  {DefaultBases: []schema.Branch{"absent", "develop", "unpushed"}},
		"unpushed": {Base: "unpushed", DefaultBases: []schema.Branch{"develop"}},
	} {
		req.Task = schema.NewTaskID()
		equal(t, p.ensure(req).Base, want)
	}
	p.silent()
	p.refuses(worktrees.Request{Base: "absent", DefaultBases: []schema.Branch{"main"}}, `"absent"`)
	equal(t, newProject(t, "--initial-branch=master").start().Base, "master")
	newProject(t, "--initial-branch=trunk").refuses(worktrees.Request{}, "git.defaultBaseBranch")
}

func TestWhichCommitOfTheBase(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		localFile, pushedFile string
		wantLocal             bool
	}{
		"remote ahead":                {pushedFile: "theirs.txt"},
		"local ahead":                 {localFile: "mine.txt", wantLocal: true},
		"diverged":                    {localFile: "mine.txt", pushedFile: ".gitboard/changes/x.yaml", wantLocal: true},
		"diverged by the board alone": {localFile: ".gitboard/changes/x.yaml", pushedFile: "theirs.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			remote, p := newTeam(t)
			p.Git("config", "branch.autoSetupMerge", "always")
			var local, want string
			if c.localFile != "" {
				local = p.Commit(c.localFile, "x")
			}
			if c.pushedFile != "" {
				mate := remote.Clone()
				want = mate.Commit(c.pushedFile, "x")
				mate.Git("push")
			}
			if c.wantLocal {
				want = local
			}
			w := p.start()
			equal(t, w.head(), want)
			equal(t, p.has(branch+"@{upstream}"), false)
			equal(t, len(p.notices) > 0, name == "diverged")
		})
	}
}

func TestUnreachableRemoteOnlyWarns(t *testing.T) {
	t.Parallel()
	remote, p := newTeam(t)
	must(t, os.RemoveAll(remote.Path))
	w := p.ensure(worktrees.Request{DefaultBases: []schema.Branch{"absent"}})
	equal(t, w.FetchFailed, true)
	equal(t, w.head(), p.Git("rev-parse", "main"))
	equal(t, len(p.notices), 1)
	p.noticed("could not fetch")
	p.refuses(worktrees.Request{Task: "22222222", Branch: "theirs", StartedBy: "Dev Two"}, "Dev Two", "could not be fetched", "--fresh")
}

// pushTaskBranch plays a teammate who starts the task.
func pushTaskBranch(remote gittest.Dir) (gittest.Dir, string) {
	mate := remote.Clone()
	mate.Git("switch", "--create", branch)
	head := mate.Commit("theirs.txt", "1")
	mate.Git("push", "--set-upstream", "origin", branch)
	return mate, head
}

func TestTeammatesBranch(t *testing.T) {
	t.Parallel()
	remote, p := newTeam(t)
	theirs := worktrees.Request{Branch: branch, StartedBy: "Dev Two <two@example.com>"}
	before := p.state()
	p.refuses(theirs, "Dev Two <two@example.com>", branch, "push", "--fresh")
	equal(t, p.state(), before)

	mate, head := pushTaskBranch(remote)
	w := p.ensure(theirs)
	equal(t, w.head(), head)
	equal(t, w.Git("rev-parse", "--abbrev-ref", "@{upstream}"), "origin/"+branch)

	push := func(content string) string {
		defer mate.Git("push")
		return mate.Commit("theirs.txt", content)
	}
	w.Write("mine.txt", "mine")
	head = push("2")
	equal(t, p.ensure(theirs).head(), head)

	p.done()
	head = push("3")
	equal(t, p.ensure(theirs).head(), head)
	equal(t, w.status(), "?? mine.txt")

	w.Write("theirs.txt", "in the way")
	push("4")
	equal(t, p.ensure(theirs).head(), head)
	equal(t, read(w.Path, "theirs.txt"), "in the way")
	p.noticed("pull them")

	head = w.Commit("theirs.txt", "diverged")
	p.done()
	equal(t, p.ensure(theirs).head(), head)
	p.noticed("have diverged")
}

func TestTeammatesBranchInClonesWithoutTrackingRefs(t *testing.T) {
	t.Parallel()
	remote, _ := newTeam(t)
	clones := []gittest.Dir{remote.Clone("--bare"), remote.Clone("--depth=1")}
	_, head := pushTaskBranch(remote)
	for _, clone := range clones {
		p := in(t, clone)
		p.options.Dir = tempDir(t)
		equal(t, p.ensure(worktrees.Request{Branch: branch, StartedBy: "Dev Two"}).head(), head)
	}
}

func TestTeammateStartedOver(t *testing.T) {
	t.Parallel()
	remote, p := newTeam(t)
	mine := p.ensure(worktrees.Request{Title: "Old"})
	kept := mine.Commit("mine.txt", "mine")
	_, head := pushTaskBranch(remote)
	w := p.ensure(worktrees.Request{Branch: branch, StartedBy: "Dev Two"})
	equal(t, w.Path, mine.Path)
	equal(t, w.head(), head)
	equal(t, p.Git("rev-parse", string(mine.Branch)), kept)
}

func TestFreshDestroysNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	old := p.start()
	head := old.Commit("work.txt", "work")
	old.Write("draft.txt", "draft")

	w := p.ensure(worktrees.Request{Branch: branch, Fresh: true})
	equal(t, w.Path, old.Path)
	equal(t, w.Branch, branch+"-2")
	equal(t, w.head(), p.Git("rev-parse", "main"))
	equal(t, w.status(), "")
	equal(t, p.Git("rev-parse", branch), head)
	shelf := p.Git("for-each-ref", "--format=%(refname)", "refs/kangentic")
	equal(t, p.Git("show", shelf+":draft.txt"), "draft")
	p.noticed(shelf)

	// The name stays free for the teammate who has not pushed yet.
	equal(t, newProject(t).ensure(worktrees.Request{Branch: branch, StartedBy: "Dev Two", Fresh: true}).Branch, branch+"-2")
}

func TestOwnBranchIsGone(t *testing.T) {
	t.Parallel()
	remote, p := newTeam(t)
	w := p.start()
	head := w.Commit("work.txt", "work")
	w.Git("push", "origin", branch)
	// A pushed copy is no reason to delete the branch, since the host may delete that.
	equal(t, p.release(worktrees.ReleaseOptions{DeleteBranch: true}).BranchDeleted, false)
	p.Git("branch", "-D", branch)
	equal(t, p.resume().head(), head)
	p.noticed("starting again from origin/" + branch)

	p.release(worktrees.ReleaseOptions{DeleteBranch: true})
	p.Git("branch", "-D", branch)
	remote.Git("branch", "-D", branch)
	equal(t, p.resume().head(), p.Git("rev-parse", "main"))
	p.noticed("starting again from main")
}
