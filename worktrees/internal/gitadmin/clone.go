package gitadmin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// Exclusively runs what git cannot do in two processes at once: it fails on a locked config file, and on another
// worktree's half-written records. Calls must not be nested.
func Exclusively(git *repo.Repo, do func() error) error {
	unlock, err := private.Lock(git.Home().WorktreesLock())
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// RunExclusively is Exclusively for one git command.
func RunExclusively(ctx context.Context, git *repo.Repo, args ...string) (string, error) {
	var output string
	err := Exclusively(git, func() error {
		var err error
		output, err = git.Git(ctx, args...)
		return err
	})
	return output, err
}

// List returns the folders of all linked worktrees, the person's own too.
func List(git *repo.Repo) ([]Dir, error) {
	parent := filepath.Join(git.CommonDir, "worktrees")
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list git's worktrees: %w", err)
	}
	dirs := make([]Dir, len(entries))
	for i, entry := range entries {
		dirs[i] = Dir(filepath.Join(parent, entry.Name()))
	}
	return dirs, nil
}

// OwnedBy returns the folder that is marked as the task's, or "".
func OwnedBy(git *repo.Repo, task schema.TaskID) (Dir, error) {
	dirs, err := List(git)
	if err != nil {
		return "", err
	}
	for _, dir := range dirs {
		if dir.Owner() == task {
			return dir, nil
		}
	}
	return "", nil
}

// Register marks a worktree as the task's, and sets kangentic.baseBranch in it alone. Call it Exclusively.
// `git config --worktree` would need an extension that other tools refuse and that breaks a bare repository's
// worktrees.
func Register(ctx context.Context, git *repo.Repo, dir Dir, task schema.TaskID, base schema.Branch) error {
	if err := os.WriteFile(dir.File(ownerFile), []byte(task+"\n"), 0o666); err != nil {
		return fmt.Errorf("mark the worktree: %w", err)
	}
	escapedBase := strings.ReplaceAll(string(base), `"`, `\"`)
	config := fmt.Appendf(nil, "[kangentic]\n\tbaseBranch = \"%s\"\n", escapedBase)
	if err := os.WriteFile(dir.File(configFile), config, 0o666); err != nil {
		return fmt.Errorf("mark the worktree: %w", err)
	}
	return includeConfigs(ctx, git)
}

// includeConfigs has each worktree read its own configFile.
func includeConfigs(ctx context.Context, git *repo.Repo) error {
	if err := writeIncludes(git); err != nil {
		return err
	}
	return git.IncludeInWorktrees(ctx, home.WorktreeIncludesName)
}

func writeIncludes(git *repo.Repo) error {
	dirs, err := List(git)
	if err != nil {
		return err
	}
	const include = "[includeIf \"gitdir:**/worktrees/%[1]s\"]\n\tpath = ../worktrees/%[1]s/%[2]s\n"
	var includes []byte
	for _, dir := range dirs {
		if dir.Has(configFile) {
			includes = fmt.Appendf(includes, include, dir.Name(), configFile)
		}
	}
	return private.Write(git.Home().WorktreeIncludes(), includes)
}

// Unregister has git forget worktrees.
func Unregister(git *repo.Repo, dirs ...Dir) error {
	return Exclusively(git, func() error {
		for _, dir := range dirs {
			// Without this file git does not list the worktree, even if the rest is cut short.
			_ = os.Remove(dir.File("gitdir"))
			if err := paths.RemoveAll(string(dir)); err != nil {
				return fmt.Errorf("remove git's record of the worktree: %w", err)
			}
		}
		// A worktree's name comes from a title, which a purge must not leave behind. A stale line does no other harm.
		_ = writeIncludes(git)
		return nil
	})
}

// MainCheckout returns the main checkout, or else the one that r is opened in. It is empty in a bare repository.
func MainCheckout(r *repo.Repo) string { return cmp.Or(r.MainCheckout, r.Checkout) }

// CheckoutOn returns the checkout that is on branch, or "". mainCheckout is the result of MainCheckout.
func CheckoutOn(ctx context.Context, git *repo.Repo, mainCheckout string, branch schema.Branch) (string, error) {
	list, err := RunExclusively(ctx, git, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return "", err
	}
	var checkout string
	for _, line := range workdir.SplitZ(list) {
		key, value, _ := strings.Cut(line, " ")
		if key == "worktree" {
			checkout = paths.Canonical(value)
		}
		if key != "branch" || repo.Ref(value) != repo.BranchRef(branch) {
			continue
		}
		if checkout == git.CommonDir {
			// Git names the git folder where that is not inside the main checkout, as in a submodule.
			checkout = mainCheckout
		}
		if !paths.Exists(checkout) {
			return "", fmt.Errorf("branch %q is checked out in %s, which is gone; run `git worktree prune`",
				branch, checkout)
		}
		return checkout, nil
	}
	return "", nil
}
