package worktrees_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/repo/gittest"
	"kangentic/schema"
	"kangentic/worktrees"
)

const task schema.TaskID = "k3f9x2ab"

const (
	title     = "Fix the race"
	branch    = "fix-the-race-k3f9x2ab"
	rescueRef = "refs/kangentic/rescue/k3f9x2ab"
	// childScript makes the test binary start the task with that init script, to be killed half-way.
	childScript = "WORKTREES_TEST_SCRIPT"
)

func TestMain(m *testing.M) {
	if script := os.Getenv(childScript); script != "" {
		startInChild(script)
	}
	gittest.Main(m)
}

// project is a checkout in which commands run. Each call opens it afresh, as a command does.
type project struct {
	gittest.Dir
	t       *testing.T
	options worktrees.Options
	notices []string
}

func in(t *testing.T, d gittest.Dir) *project {
	return &project{Dir: d, t: t, options: worktrees.Options{Enabled: true}}
}

func newProject(t *testing.T, initFlags ...string) *project {
	t.Helper()
	d := gittest.Init(t, initFlags...)
	d.Write(".gitignore", ".env\nbuild/\n")
	d.Write("old.txt", "old\n")
	d.Git("add", ".")
	d.Commit("a.txt", "one\n")
	return in(t, d)
}

// newTeam returns a remote and a clone of it.
func newTeam(t *testing.T) (gittest.Dir, *project) {
	t.Helper()
	remote := newProject(t).Clone("--bare")
	return remote, in(t, remote.Clone())
}

func open(t *testing.T, dir string) *repo.Repo {
	t.Helper()
	r, err := repo.Open(dir)
	must(t, err)
	t.Cleanup(r.Close)
	return r
}

func (p *project) manager() *worktrees.Manager {
	p.t.Helper()
	o := p.options
	o.Notify = func(line string) { p.notices = append(p.notices, line) }
	return worktrees.New(open(p.t, p.Path), o)
}

func (p *project) try(req worktrees.Request) (worktrees.Worktree, worktrees.Undo, error) {
	p.t.Helper()
	if req.Task == "" {
		req.Task = task
	}
	if req.Title == "" {
		req.Title = title
	}
	return p.manager().Ensure(p.t.Context(), req)
}

// checkout is a Worktree in which a test can run git.
type checkout struct {
	gittest.Dir
	worktrees.Worktree
	Path string
	undo worktrees.Undo
}

func (p *project) ensure(req worktrees.Request) checkout {
	p.t.Helper()
	w, undo, err := p.try(req)
	must(p.t, err)
	return checkout{Dir: gittest.At(p.t, w.Path), Worktree: w, Path: w.Path, undo: undo}
}

func (p *project) start() checkout {
	p.t.Helper()
	return p.ensure(worktrees.Request{})
}

func (p *project) resume() checkout {
	p.t.Helper()
	return p.ensure(worktrees.Request{Branch: branch})
}

func (p *project) refuses(req worktrees.Request, words ...string) {
	p.t.Helper()
	_, _, err := p.try(req)
	if err == nil {
		p.t.Fatalf("Ensure(%+v) succeeded", req)
	}
	contains(p.t, err.Error(), words...)
	if strings.Contains(err.Error(), "\n") {
		p.t.Errorf("error is not one line: %q", err)
	}
}

func (p *project) release(o worktrees.ReleaseOptions) worktrees.Released {
	p.t.Helper()
	done, err := p.manager().Release(p.t.Context(), task, o)
	must(p.t, err)
	return done
}

func (p *project) done() worktrees.Released {
	p.t.Helper()
	return p.release(worktrees.ReleaseOptions{})
}

func (p *project) live() bool {
	p.t.Helper()
	_, found, err := p.manager().Lookup(task)
	must(p.t, err)
	return found
}

func (p *project) noticed(words ...string) {
	p.t.Helper()
	contains(p.t, strings.Join(p.notices, "\n"), words...)
}

func (p *project) silent() {
	p.t.Helper()
	equal(p.t, strings.Join(p.notices, "\n"), "")
}

// state is everything that a failed start must leave as it was.
func (p *project) state() string {
	p.t.Helper()
	tasks, err := p.manager().Tasks()
	must(p.t, err)
	admins, _ := filepath.Glob(filepath.Join(p.Path, ".git", "worktrees", "*"))
	files, _ := filepath.Glob(filepath.Join(p.Path, "*"))
	beside, _ := filepath.Glob(p.Path + ".worktrees")
	below, _ := filepath.Glob(filepath.Join(p.Path+".worktrees", "*"))
	files = append(append(files, beside...), below...)
	for _, id := range tasks {
		files = append(files, string(id))
	}
	return strings.Join(append(append(admins, files...), p.Git("for-each-ref"), p.Git("status", "--porcelain", "--ignored")), "\n")
}

func (p *project) has(ref string) bool {
	_, err := p.Try("rev-parse", "--quiet", "--verify", ref)
	return err == nil
}

func (p *project) hook(name, script string) {
	p.t.Helper()
	p.Write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	must(p.t, os.Chmod(filepath.Join(p.Path, ".git", "hooks", name), 0o755))
}

func (c checkout) head() string   { return c.Git("rev-parse", "HEAD") }
func (c checkout) status() string { return c.Git("status", "--porcelain", "--untracked-files=all") }

// read returns "<missing>" for a file that is not there.
func read(path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		return "<missing>"
	}
	return string(data)
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}
