package worktrees_test

import (
	"os"
	"path/filepath"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/worktrees"
)

func insidePath(p *project) string { return filepath.Join(p.Path, ".gitboard", "worktrees", branch) }

func (p *project) inspect() worktrees.Inspection {
	p.t.Helper()
	found, err := p.manager().Inspect(p.t.Context())
	must(p.t, err)
	return found
}

// moveTo moves the checkout alone.
func (p *project) moveTo(path string) *project {
	p.t.Helper()
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(p.t, os.Rename(p.Path, path))
	return in(p.t, gittest.At(p.t, path))
}

func TestWorktreesStayInsideACheckoutWithinAnother(t *testing.T) {
	t.Parallel()
	outer := newProject(t)
	p := newProject(t).moveTo(filepath.Join(outer.Path, "projects", "inner"))
	before := outer.state()
	equal(t, p.start().Path, insidePath(p))
	equal(t, p.Git("status", "--porcelain"), "")
	equal(t, outer.state(), before)
	contains(t, p.inspect().WhyInside, "belongs to another checkout")
}

func TestWorktreesStayInsideWhereNoFolderCanBeMadeBeside(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	must(t, os.WriteFile(p.Path+".worktrees", []byte("notes"), 0o777))
	equal(t, p.start().Path, insidePath(p))
	p.done()
	equal(t, read(p.Path+".worktrees"), "notes")
}

func TestWorktreesStayInsideUnderAReadOnlyParent(t *testing.T) {
	t.Parallel()
	if os.Geteuid() <= 0 {
		t.Skip("a folder's mode does not stop this user")
	}
	parent := tempDir(t)
	p := newProject(t).moveTo(filepath.Join(parent, "app"))
	must(t, os.Chmod(parent, 0o555))
	t.Cleanup(func() { must(t, os.Chmod(parent, 0o755)) })
	equal(t, p.start().Path, insidePath(p))
	contains(t, p.inspect().WhyInside, "cannot be written")
}

func TestSubmodulesFollowAMovedCheckout(t *testing.T) {
	t.Parallel()
	library := newProject(t)
	p := newProject(t)
	p.Git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.Path, "libs/one")
	p.Git("commit", "--quiet", "-m", "Add a library")
	p.options.InitScript = "git -c protocol.file.allow=always submodule update --init"
	w := p.start()
	w.Write("libs/one/a.txt", "edited")

	moved := p.moveTo(filepath.Join(tempDir(t), "deeper", "moved"))
	must(t, moved.manager().Relink(t.Context()))
	equal(t, w.status(), "M libs/one")
	equal(t, w.Git("-C", "libs/one", "status", "--porcelain"), "M a.txt")
}

func TestALinkFromAnOlderBuildIsMadeToSurviveAMove(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.options.Dir = ".gitboard/worktrees"
	w := p.start()
	w.Write("work.txt", "work")
	w.Write(".git", "gitdir: "+filepath.ToSlash(w.GitDirs[1])+"\n")
	must(t, p.manager().Relink(t.Context()))

	moved := p.moveTo(filepath.Join(tempDir(t), "moved"))
	moved.Git("clean", "-fdx")
	equal(t, read(insidePath(moved), "work.txt"), "work")
}
