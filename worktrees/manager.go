// Package worktrees gives each task a worktree and a branch, and takes them
// away again without losing work. go-git makes the decisions: the base, ahead
// and behind, merged or not. The git binary writes refs and files.
//
// The caller holds a per-task lock around Ensure, Undo, Merge and Release. Different
// tasks may be handled at once, in separate processes.
package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Options are the git.* settings.
type Options struct {
	// Enabled is false when agents work in the main checkout.
	Enabled bool
	// Dir holds the worktrees. It is relative to the main checkout, and ~ expands.
	Dir string
	// CopyFiles are files of the main checkout that each new worktree gets a copy of.
	CopyFiles []string
	// InitScript runs in each new worktree.
	InitScript string
	// OnNotice receives notices and warnings, each of one line.
	OnNotice func(schema.Notice)
	// Notify receives them as text, unless OnNotice is set.
	Notify func(string)
	// Vacate ends what runs in a task's worktree, before that is removed. It may be nil.
	Vacate func(context.Context, schema.TaskID) error
}

// Worktree is the checkout where a task's agent works.
type Worktree struct {
	Task schema.TaskID
	// Path is absolute.
	Path string
	// Branch is empty when the task uses a checkout as it stands.
	Branch, Base schema.Branch
	// Borrowed marks a checkout that was not made for the task and is never removed.
	Borrowed bool
	// GitDirs are the common git folder and this checkout's own. Only Ensure fills them.
	GitDirs []string
	// FetchFailed means that the remote may hold newer commits.
	FetchFailed bool
}

// Manager handles the task worktrees of one clone.
type Manager struct {
	repo    *repo.Repo
	options Options
}

// New returns a Manager. It reads and writes nothing.
func New(r *repo.Repo, o Options) *Manager { return &Manager{repo: r, options: o} }

// Lookup returns the task's checkout, if it has one that is ready and still there.
func (m *Manager) Lookup(task schema.TaskID) (Worktree, bool, error) {
	rec, err := m.readRecord(task)
	if err != nil || !rec.Active {
		return Worktree{}, false, err
	}
	w := m.describe(task, rec)
	if !exists(w.Path) || !w.Borrowed && !exists(filepath.Join(w.Path, ".git")) {
		return Worktree{}, false, nil
	}
	return w, true, nil
}

// Tasks lists the tasks that have, or once had, a checkout in this clone.
func (m *Manager) Tasks() ([]schema.TaskID, error) {
	entries, err := os.ReadDir(m.stateDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list worktrees: %w", err)
	}
	var tasks []schema.TaskID
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), recordSuffix); ok && schema.TaskID(name).Valid() {
			tasks = append(tasks, schema.TaskID(name))
		}
	}
	return tasks, nil
}

// Behind counts the commits of the base, as last fetched, that the branch lacks.
func (m *Manager) Behind(w Worktree) (int, error) { return behind(m.repo, w.Branch, w.Base) }

// Owner returns the task whose own worktree r is opened in, or "".
func Owner(r *repo.Repo) schema.TaskID {
	if r.GitDir == r.CommonDir {
		return ""
	}
	return adminDir(r.GitDir).owner()
}

func (m *Manager) notify(format string, args ...any) {
	m.report(schema.AboutWorktree.Infof(format, args...))
}

func (m *Manager) report(notice schema.Notice) {
	notice.Text = schema.OneLine(notice.Text)
	switch {
	case m.options.OnNotice != nil:
		m.options.OnNotice(notice)
	case m.options.Notify != nil:
		m.options.Notify(notice.String())
	}
}

// job is one call that changes a task's worktree.
type job struct {
	*Manager
	// git is opened outside every task worktree, so that it outlives their removal.
	git  *repo.Repo
	task schema.TaskID
	rec  record
	// fetchErr is the first failed fetch. No other is tried after it.
	fetchErr       error
	keepsArtifacts bool
}

func (j *job) vacate(ctx context.Context) error {
	if j.options.Vacate == nil {
		return nil
	}
	return j.options.Vacate(ctx, j.task)
}

// begin reads the task's record and clears away what a killed process left, once that one's git has ended.
func (m *Manager) begin(ctx context.Context, task schema.TaskID) (context.Context, *job, error) {
	rec, err := m.readRecord(task)
	if err != nil {
		return nil, nil, err
	}
	if ctx, err = repo.Tether(ctx, filepath.Join(m.stateDir(), string(task)+".git"), repo.OrphanPatience); err != nil {
		return nil, nil, err
	}
	git, err := repo.Open(cmp.Or(m.repo.MainCheckout, m.repo.CommonDir))
	if err != nil {
		return nil, nil, err
	}
	j := &job{Manager: m, git: git, task: task, rec: rec}
	if rec.Making != nil {
		if err := j.abandon(ctx); err != nil {
			git.Close()
			return nil, nil, err
		}
	}
	return ctx, j, nil
}

// in runs git in one checkout.
func (j *job) in(ctx context.Context, checkout string, args ...string) (string, error) {
	return j.git.Run(ctx, repo.Command{Dir: checkout, Args: args})
}

// exclusively runs what git cannot do in two processes at once: it fails on a
// locked config file, and on another worktree's half-written bookkeeping.
func (j *job) exclusively(do func() error) error {
	unlock, err := private.Lock(filepath.Join(j.stateDir(), "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// fields splits the output of git's -z.
func fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func nulTerminated(names []string) []byte { return []byte(strings.Join(names, "\x00") + "\x00") }

// some names the first few of a list.
func some(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

func commits(n int) string {
	if n == 1 {
		return "1 commit"
	}
	return fmt.Sprintf("%d commits", n)
}
