package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

const (
	// These two lie in an adminDir, so they go when the worktree does.
	ownerFile  = "kangentic-task"
	configFile = "kangentic-config"
	// includesFile lies in the state folder, and hands each worktree its configFile.
	includesFile = "worktrees.gitconfig"
)

// adminDir is git's folder for one linked worktree: <common dir>/worktrees/<name>.
type adminDir string

func (a adminDir) file(name string) string { return filepath.Join(string(a), name) }

func (a adminDir) owner() schema.TaskID {
	if task := schema.TaskID(readLine(a.file(ownerFile))); task.Valid() {
		return task
	}
	return ""
}

// checkout is where git believes the worktree to be.
func (a adminDir) checkout() string {
	link := readLine(a.file("gitdir"))
	if link == "" {
		return ""
	}
	return canonical(filepath.Dir(absolute(string(a), link)))
}

// adminOf follows a checkout's .git file.
func adminOf(checkout string) adminDir {
	link, ok := strings.CutPrefix(readLine(filepath.Join(checkout, ".git")), "gitdir: ")
	if !ok || checkout == "" {
		return ""
	}
	return adminDir(canonical(absolute(checkout, link)))
}

// readLine returns "" for a file that cannot be read.
func readLine(name string) string {
	data, _ := os.ReadFile(name)
	return strings.TrimSpace(string(data))
}

func (j *job) admins() ([]adminDir, error) {
	dir := filepath.Join(j.git.CommonDir, "worktrees")
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list git's worktrees: %w", err)
	}
	admins := make([]adminDir, len(entries))
	for i, entry := range entries {
		admins[i] = adminDir(filepath.Join(dir, entry.Name()))
	}
	return admins, nil
}

// ownWorktree returns the adminDir of the task's own worktree, or "" if none is
// live. It mends the links that moving the repository breaks, and has git
// forget a worktree whose folder was deleted. `git worktree repair` and `prune`
// would act on the person's other worktrees too.
func (j *job) ownWorktree(ctx context.Context) (adminDir, error) {
	admins, err := j.admins()
	found := slices.IndexFunc(admins, func(a adminDir) bool { return a.owner() == j.task })
	if err != nil || found < 0 {
		return "", err
	}
	admin := admins[found]
	folder := j.folder()
	at := admin.checkout()
	linked := adminOf(folder)
	switch {
	case linked == admin && at == canonical(folder):
		return admin, nil
	case linked != "" && filepath.Base(string(linked)) == filepath.Base(string(admin)):
		return admin, j.relink(admin, linked)
	case adminOf(at) == admin:
		return admin, j.adopt(at)
	case exists(admin.file("locked")):
		return "", fmt.Errorf("the task's worktree %s is locked and out of reach; bring it back, or run `git worktree unlock` on it", at)
	}
	if err := j.salvage(ctx, admin); err != nil {
		return "", err
	}
	return "", j.unregister(admin)
}

// adopt records the task's worktree where git has it, after `git worktree move` or the loss of the record.
func (j *job) adopt(checkout string) error {
	current, err := branchAt(checkout)
	if err != nil {
		return err
	}
	j.rec = record{Active: true, Folder: j.locate(checkout), Branch: cmp.Or(j.rec.Branch, current), Base: j.rec.Base, Copied: j.rec.Copied}
	return j.save()
}

func (j *job) relink(admin, linked adminDir) error {
	folder := j.folder()
	if _, ours := inside(j.root(), folder); !ours && linked != admin && exists(string(linked)) {
		return fmt.Errorf("%s belongs to the repository that this one was copied from; work on the task there, or delete %s",
			folder, j.recordPath(j.task))
	}
	dotGit := filepath.Join(folder, ".git")
	return cmp.Or(
		private.Write(admin.file("gitdir"), []byte(filepath.ToSlash(dotGit)+"\n")),
		private.Write(dotGit, []byte("gitdir: "+filepath.ToSlash(string(admin))+"\n")),
	)
}

// register marks a worktree as the task's, and sets kangentic.baseBranch in it
// alone. Call it exclusively. `git config --worktree` would need an extension
// that other tools refuse and that breaks a bare repository's worktrees.
func (j *job) register(ctx context.Context, admin adminDir, base schema.Branch) error {
	config := fmt.Appendf(nil, "[kangentic]\n\tbaseBranch = \"%s\"\n", strings.ReplaceAll(string(base), `"`, `\"`))
	if err := cmp.Or(
		os.WriteFile(admin.file(ownerFile), []byte(j.task+"\n"), 0o666),
		os.WriteFile(admin.file(configFile), config, 0o666),
	); err != nil {
		return fmt.Errorf("mark the worktree: %w", err)
	}
	admins, err := j.admins()
	if err != nil {
		return err
	}
	var includes []byte
	for _, a := range admins {
		if exists(a.file(configFile)) {
			includes = fmt.Appendf(includes, "[includeIf \"gitdir:**/worktrees/%[1]s\"]\n\tpath = ../worktrees/%[1]s/%[2]s\n",
				filepath.Base(string(a)), configFile)
		}
	}
	if err := private.Write(filepath.Join(j.git.StateDir(), includesFile), includes); err != nil {
		return err
	}
	return j.git.IncludeInWorktrees(ctx, includesFile)
}

func (j *job) unregister(admins ...adminDir) error {
	return j.exclusively(func() error {
		for _, admin := range admins {
			// Without this file git no longer lists the worktree, even if the rest is cut short.
			_ = os.Remove(admin.file("gitdir"))
			if err := removeAll(string(admin)); err != nil {
				return fmt.Errorf("remove git's record of the worktree: %w", err)
			}
		}
		return nil
	})
}
