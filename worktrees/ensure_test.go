package worktrees_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/schema"
	"kangentic/worktrees"
)

func TestNewWorktree(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.hook("post-checkout", `echo "$@" "$(cat a.txt)" > "$(git rev-parse --git-common-dir)/hook-ran"`)
	w := p.start()

	equal(t, w.Path, filepath.Join(p.Path+".worktrees", branch))
	equal(t, w.Branch, branch)
	equal(t, w.Base, "main")
	equal(t, w.Borrowed || w.FetchFailed, false)
	equal(t, slices.Equal(w.GitDirs, []string{filepath.Join(p.Path, ".git"), w.Git("rev-parse", "--absolute-git-dir")}), true)
	equal(t, w.Git("branch", "--show-current"), branch)
	equal(t, w.status(), "")
	equal(t, p.Git("status", "--porcelain"), "")
	equal(t, read(p.Path, ".git", "hook-ran"), "0000000000000000000000000000000000000000 "+w.head()+" 1 one\n")
	p.silent()

	equal(t, worktrees.Owner(open(t, w.Path)), task)
	equal(t, worktrees.Owner(open(t, p.Path)), "")
	found, ok, err := in(t, w.Dir).manager().Lookup(task)
	must(t, err)
	equal(t, ok, true)
	equal(t, found.Path, w.Path)
	tasks, err := p.manager().Tasks()
	must(t, err)
	equal(t, slices.Equal(tasks, []schema.TaskID{task}), true)
}

func TestNames(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for title, slug := range map[string]string{
		"--upload-pack=../../x":      "upload-pack-x",
		"日本語":                        "日本語",
		"Nineteen characters & more": "nineteen-characters",
	} {
		id := schema.NewTaskID()
		equal(t, string(p.ensure(worktrees.Request{Task: id, Title: title}).Branch), slug+"-"+string(id))
	}
	before := p.state()
	p.refuses(worktrees.Request{Branch: "--orphan"}, "not a valid branch name")
	p.refuses(worktrees.Request{Base: "main~1"}, "not a valid branch name")
	p.refuses(worktrees.Request{Task: "../../ab"}, "not a task id")
	equal(t, p.state(), before)
}

func TestBaseBranchIsSetInEachWorktreeAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const odd = `release/"1";#x`
	p.Git("branch", odd)
	first, second := p.start(), p.ensure(worktrees.Request{Task: "22222222", Base: odd})
	equal(t, first.Git("config", "kangentic.baseBranch"), "main")
	equal(t, second.Git("config", "kangentic.baseBranch"), odd)
	found, _ := p.Try("config", "--get-regexp", "kangentic|extensions.worktreeconfig")
	equal(t, found, "")

	p.ensure(worktrees.Request{Branch: branch, Base: odd})
	equal(t, first.Git("config", "kangentic.baseBranch"), odd)
}

// It cannot be parallel, because it empties the PATH.
func TestReadsStartNoProcess(t *testing.T) {
	p := newProject(t)
	w := p.start()
	p.Commit("b.txt", "b")
	t.Setenv("PATH", "")
	equal(t, worktrees.Owner(open(t, w.Path)), task)
	equal(t, p.live(), true)
	n, err := p.manager().Behind(w.Worktree)
	must(t, err)
	equal(t, n, 1)
}

func TestWorktreeDir(t *testing.T) {
	t.Parallel()
	home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
	must(t, err)
	p := newProject(t)
	p.Commit("src/x.txt", "x")
	outside, underHome := tempDir(t), schema.RandomID(8)
	for dir, want := range map[string]string{
		"my [trees]":     filepath.Join(p.Path, "my [trees]"),
		"src":            filepath.Join(p.Path, "src"),
		".":              p.Path,
		"../beside":      filepath.Join(filepath.Dir(p.Path), "beside"),
		outside:          outside,
		"~/" + underHome: filepath.Join(home, underHome),
	} {
		p.options.Dir = dir
		equal(t, filepath.Dir(p.ensure(worktrees.Request{Task: schema.NewTaskID()}).Path), want)
	}
	p.Write("src/new.txt", "mine")
	equal(t, p.Git("status", "--porcelain"), "?? src/new.txt")
}

func TestReuseReportsDriftAndChangesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.options.InitScript = "echo ran >> runs.txt"
	w := p.start()
	head := w.Commit("work.txt", "work")
	p.Commit("b.txt", "b")
	p.Commit("c.txt", "c")

	again := p.ensure(worktrees.Request{Title: "Another title", Branch: branch})
	must(t, again.undo(t.Context()))
	equal(t, again.Path, w.Path)
	equal(t, w.head(), head)
	equal(t, read(w.Path, "runs.txt"), "ran\n")
	p.noticed("2 commits behind main")
}

func TestRebuildAfterRemovalByHand(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*project, checkout){
		"rm":              func(p *project, w checkout) { must(p.t, os.RemoveAll(w.Path)) },
		"clean":           func(p *project, _ checkout) { p.Git("clean", "-ffdx") },
		"worktree remove": func(p *project, w checkout) { p.Git("worktree", "remove", w.Path) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.options.Dir = ".gitboard/worktrees"
			w := p.start()
			head := w.Commit("work.txt", "work")
			remove(p, w)
			equal(t, p.live(), false)

			p.options.Dir = "elsewhere"
			again := p.ensure(worktrees.Request{Title: "Another title", Branch: branch})
			equal(t, again.Path, w.Path)
			equal(t, again.head(), head)
			equal(t, again.status(), "")
		})
	}
}

func TestWhatGitStillHoldsOfADeletedFolderComesBack(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	w := p.start()
	w.Git("switch", "--detach")
	w.Commit("detached.txt", "detached")
	w.Write("staged.txt", "staged")
	w.Git("add", "staged.txt")
	must(t, os.RemoveAll(w.Path))
	equal(t, p.resume().status(), "?? detached.txt\n?? staged.txt")
}

func TestAFolderThatGitForgotIsNeverDeleted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	w := p.start()
	w.Write("work.txt", "work")
	must(t, os.RemoveAll(w.GitDirs[1]))
	contains(t, p.release(worktrees.ReleaseOptions{DeleteBranch: true}).Kept, "no longer knows")

	equal(t, p.resume().status(), "")
	aside, _ := filepath.Glob(w.Path + ".kept-*")
	if len(aside) != 1 {
		t.Fatalf("folders set aside: %q", aside)
	}
	equal(t, read(aside[0], "work.txt"), "work")
	p.noticed(aside[0])
}

func TestMovedOrCopiedRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.options.Dir = ".gitboard/worktrees"
	w := p.start()
	w.Write("work.txt", "work")

	copied := in(t, gittest.At(t, filepath.Join(tempDir(t), "copy")))
	must(t, os.CopyFS(copied.Path, os.DirFS(p.Path)))
	equal(t, copied.done().Rescue, rescueRef)
	equal(t, w.status(), "?? work.txt")
	equal(t, p.has(rescueRef), false)

	moved := in(t, gittest.At(t, filepath.Join(tempDir(t), "moved")))
	must(t, os.Rename(p.Path, moved.Path))
	equal(t, moved.live(), true)
	again := moved.resume()
	equal(t, again.Path, filepath.Join(moved.Path, ".gitboard", "worktrees", branch))
	equal(t, again.status(), "?? work.txt")
	equal(t, again.Git("config", "kangentic.baseBranch"), "main")
	equal(t, moved.Git("worktree", "prune", "--dry-run", "--verbose"), "")
}

func TestWorktreeIsFoundAfterAMoveOrWithoutItsRecord(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	w := p.start()
	w.Write("work.txt", "work")
	must(t, os.RemoveAll(filepath.Join(p.Path, ".git", "kangentic")))
	equal(t, p.resume().status(), "?? work.txt")
	equal(t, w.Git("config", "kangentic.baseBranch"), "main")

	elsewhere := filepath.Join(tempDir(t), "elsewhere")
	p.Git("worktree", "move", w.Path, elsewhere)
	equal(t, p.resume().Path, elsewhere)
}

func TestRenamedBranchIsFollowed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	w := p.start()
	head := w.Commit("work.txt", "work")
	w.Git("branch", "--move", "better-name")
	equal(t, p.done().Branch, "better-name")
	again := p.resume()
	equal(t, again.Branch, "better-name")
	equal(t, again.head(), head)
}

func TestCopyFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	outside := gittest.At(t, tempDir(t))
	outside.Write("secret", "not yours")
	must(t, os.Symlink(filepath.Join(outside.Path, "secret"), filepath.Join(p.Path, "link")))
	p.Write(".env", "TOKEN=1")
	p.Write("conf/local [1].json", "{}")
	p.Write("a.txt", "the person's edit")
	escape, err := filepath.Rel(p.Path, filepath.Join(outside.Path, "secret"))
	must(t, err)
	p.options.CopyFiles = []string{".env", "./conf/local [1].json", "absent", "a.txt", "link", escape, ".git/config"}

	w := p.start()
	equal(t, read(w.Path, ".env"), "TOKEN=1")
	equal(t, read(w.Path, "conf", "local [1].json"), "{}")
	equal(t, read(w.Path, "a.txt"), "one\n")
	equal(t, exists(w.Path, "link"), false)
	equal(t, w.status(), "")
	equal(t, len(p.notices), 4)
	p.noticed(`"a.txt"`, `"link"`, escape, `".git/config"`)

	w.Write(".env", "TOKEN=2")
	w.Write(".gitignore", "")
	w.Git("add", "--force", ".")
	p.done()
	equal(t, p.Git("diff", "--name-only", branch, rescueRef), ".gitignore")
	kept, _ := filepath.Glob(filepath.Join(p.Path, ".git", "kangentic", "worktrees", "kept", "*", ".env"))
	equal(t, read(kept...), "TOKEN=2")
	p.noticed(kept...)
}
