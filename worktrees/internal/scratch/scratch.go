// Package scratch keeps the worktrees in which landings are checked. Nobody works in one, so nothing in it is saved.
// Its ignored files last from one landing to the next, so that builds stay warm.
package scratch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/copyfiles"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/setup"
	"kangentic/worktrees/internal/workdir"
)

// Pool is the scratch worktrees of a clone. There is a second one only once two bases were landed on at the same time.
type Pool struct {
	Folders folder.Folders
	// Dir is the setting git.worktreeDir.
	Dir string
}

// state is the content of a scratch worktree's record.
type state struct {
	private.Versioned
	// Path is written before the worktree is made, so that whoever comes after a kill knows that the folder is ours.
	Path string `json:"path"`
	// Copied holds the files from git.copyFiles, which are copied anew each time.
	Copied copyfiles.Digests `json:"copied,omitempty"`
}

// Worktree is a scratch worktree that this process holds.
type Worktree struct {
	pool   Pool
	git    *repo.Repo
	number int
	state  state
	// Release lets another command take it.
	Release func()
}

// Take returns the first scratch worktree that is free, and makes it if need be. It has no files until Show.
func (p Pool) Take(ctx context.Context, head repo.Hash) (*Worktree, error) {
	for number := 1; ; number++ {
		w, err := p.tryTake(number)
		if err != nil {
			return nil, err
		}
		if w == nil {
			continue
		}
		if err := w.ensure(ctx, head); err != nil {
			w.Release()
			return nil, fmt.Errorf("make the scratch worktree: %w", err)
		}
		return w, nil
	}
}

// tryTake returns nil if another command holds that one.
func (p Pool) tryTake(number int) (*Worktree, error) {
	git := p.Folders.Git
	unlock, locked, err := private.TryLock(git.Home().ScratchLock(number))
	if !locked {
		return nil, err
	}
	w := &Worktree{pool: p, git: git, number: number, Release: unlock}
	if _, err := private.ReadJSON(git.Home().ScratchRecord(number), &w.state); err != nil {
		unlock()
		return nil, err
	}
	return w, nil
}

// Files is the worktree's folder.
func (w *Worktree) Files() workdir.Dir { return workdir.At(w.git, w.state.Path) }

// Index is the path of the worktree's git index.
func (w *Worktree) Index() string { return gitadmin.Of(w.state.Path).File("index") }

// Tether waits for the git commands that a killed process has left running in the worktree. See repo.Tether.
func (w *Worktree) Tether(ctx context.Context) (context.Context, error) {
	return repo.Tether(ctx, w.git.Home().ScratchGitLock(w.number), repo.OrphanPatience)
}

func (w *Worktree) save() error {
	w.state.Versioned = private.Current()
	return private.WriteJSON(w.git.Home().ScratchRecord(w.number), &w.state)
}

func (w *Worktree) ensure(ctx context.Context, head repo.Hash) error {
	ctx, err := w.Tether(ctx)
	if err != nil {
		return err
	}
	if !w.isSound() {
		if err := w.remove(); err != nil {
			return err
		}
		if err := w.add(ctx, head); err != nil {
			return err
		}
	}
	admin := gitadmin.Of(w.state.Path)
	// No git is running here, so these were left by one that was killed.
	_ = os.Remove(admin.File("index.lock"))
	_ = os.Remove(admin.File("HEAD.lock"))
	return nil
}

// soundMark is a file in git's folder for a worktree that was made to the end.
const soundMark = "kangentic-scratch"

func (w *Worktree) isSound() bool {
	admin := gitadmin.Of(w.state.Path)
	_, isOurs := paths.Inside(w.git.CommonDir, string(admin))
	return isOurs && admin.Holds(w.state.Path) && admin.Has(soundMark)
}

func (w *Worktree) add(ctx context.Context, head repo.Hash) error {
	name := "landing"
	if w.number > 1 {
		name = fmt.Sprintf("landing-%d", w.number)
	}
	folders := w.pool.Folders
	path, err := folder.Choose(w.git, w.pool.Dir, name, folders.Notify)
	if err != nil {
		return err
	}
	if err := folders.Hide(path); err != nil {
		return err
	}
	if err := folders.Clear(path); err != nil {
		return err
	}
	w.state = state{Path: path}
	if err := w.save(); err != nil {
		return err
	}
	return gitadmin.Exclusively(w.git, func() error {
		_, err := w.git.Git(ctx, "-c", noReflog, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--", path, string(head))
		if err != nil {
			return err
		}
		admin := gitadmin.Of(path)
		if err := admin.Link(path); err != nil {
			return err
		}
		if err := setup.ShareGitCryptKeys(admin, w.git.CommonDir, w.git.GitDir); err != nil {
			return err
		}
		return os.WriteFile(admin.File(soundMark), nil, 0o666)
	})
}

// remove deletes whatever there is of the worktree. A folder that has come to be someone else's is only forgotten.
func (w *Worktree) remove() error {
	path := w.state.Path
	if path == "" {
		return nil
	}
	_ = folder.Sweep(filepath.Dir(path)) // in case a sweep was killed; one that is at work makes this fail
	all, err := gitadmin.List(w.git)
	if err != nil {
		return err
	}
	isOurs := w.ownsFolder()
	admins := slices.DeleteFunc(all, func(admin gitadmin.Dir) bool {
		isPersons := !isOurs && !admin.Has(soundMark)
		return admin.Checkout() != paths.Canonical(path) || isPersons
	})
	if isOurs {
		err = w.pool.Folders.Delete(path, admins...)
	} else {
		err = gitadmin.Unregister(w.git, admins...)
	}
	if err != nil {
		return err
	}
	w.state = state{}
	return os.Remove(w.git.Home().ScratchRecord(w.number))
}

// ownsFolder is false in a copy of the repository, and for what a person has put where the worktree was.
func (w *Worktree) ownsFolder() bool {
	entries, _ := os.ReadDir(w.state.Path) // a folder that is gone holds nothing
	admin := gitadmin.Of(w.state.Path)
	isEmpty := len(entries) == 0 || (len(entries) == 1 && admin != "")
	isOrphaned := admin != "" && !paths.Exists(string(admin))
	return w.isSound() || isEmpty || isOrphaned
}

// Idle calls visit with each scratch worktree that no command is using, and a function that deletes it.
func (p Pool) Idle(visit func(path string, remove func() error) error) error {
	for number := 1; paths.Exists(p.Folders.Git.Home().ScratchLock(number)); number++ {
		w, err := p.tryTake(number)
		if err != nil {
			return err
		}
		if w == nil {
			continue
		}
		if w.state.Path != "" {
			err = visit(w.state.Path, w.remove)
		}
		w.Release()
		if err != nil {
			return err
		}
	}
	return nil
}

// RenewCopies deletes the files that were copied in before, and notes those that copy brings now.
func (w *Worktree) RenewCopies(ctx context.Context, copyIn func() (copyfiles.Digests, error)) error {
	if err := w.dropCopies(ctx); err != nil {
		return err
	}
	copied, err := copyIn()
	if err != nil || len(copied)+len(w.state.Copied) == 0 {
		return err
	}
	w.state.Copied = copied
	return w.save()
}

// dropCopies spares a file that the project has come to track since.
func (w *Worktree) dropCopies(ctx context.Context) error {
	if len(w.state.Copied) == 0 {
		return nil
	}
	args := []string{"--others", "--"}
	for name := range w.state.Copied {
		args = append(args, filepath.ToSlash(name))
	}
	untracked, err := w.Files().List(ctx, args...)
	if err != nil {
		return err
	}
	return w.delete(untracked)
}

func (w *Worktree) delete(names []string) error {
	root, err := os.OpenRoot(w.state.Path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range names {
		if err := root.RemoveAll(filepath.Clean(name)); err != nil {
			return err
		}
	}
	return nil
}
