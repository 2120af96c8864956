package submodules

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// ReasonToKeep says which nested repository would lose work if the worktree were removed, or "".
func ReasonToKeep(ctx context.Context, worktree workdir.Dir, admin gitadmin.Dir) (string, error) {
	for _, nested := range nestedCheckouts(worktree.Path) {
		name, _ := paths.Inside(worktree.Path, nested)
		_, isSubmodule := paths.Inside(admin.File("modules"), string(gitadmin.Of(nested)))
		if !isSubmodule {
			// A package manager's clones are ignored, and go if nothing in them is new.
			ignored, err := worktree.IgnoredAmong(ctx, []string{name})
			if err != nil || len(ignored) == 0 {
				return fmt.Sprintf("%s is a git repository of its own; move or delete it", name), context.Cause(ctx)
			}
		}
		changes, err := workdir.At(worktree.Git, nested).Run(ctx,
			"--git-dir=.git", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
		if err != nil {
			reason := fmt.Sprintf("%s could not be checked for work (%v); move or delete it", name, err)
			return reason, context.Cause(ctx)
		}
		if changes != "" {
			return fmt.Sprintf("%s has uncommitted changes; commit and push them, or discard them", name), nil
		}
		if hasUnpushed(ctx, worktree.Git, filepath.Join(nested, ".git")) {
			return fmt.Sprintf("%s has commits that are not pushed; push them", name), context.Cause(ctx)
		}
	}
	return "", nil
}

// nestedCheckouts finds submodules and other repositories, in ignored folders too.
func nestedCheckouts(folder string) []string {
	var found []string
	// An unreadable folder is passed over here, as it is by git.
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Name() != ".git" {
			return nil
		}
		dir := filepath.Dir(name)
		// Some package caches hold an empty .git, to stop git from looking further up.
		isRepository := gitadmin.Of(dir) != "" || paths.Exists(filepath.Join(name, "HEAD"))
		if dir != folder && isRepository {
			found = append(found, dir)
		}
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return found
}

// hasUnpushed reports whether a repository has commits or stashes of its own, or cannot say.
func hasUnpushed(ctx context.Context, git *repo.Repo, gitDir string) bool {
	// Naming a work tree keeps git from looking for one that may be gone.
	first, err := workdir.At(git, filepath.Dir(gitDir)).Run(ctx,
		"--git-dir="+gitDir, "--work-tree=.", "rev-list", "--max-count=1",
		"HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--glob="+clonedRef+"*", "--")
	return first != "" || err != nil
}

// KeepHistory moves the submodules' repositories to keptDir, if one has unpushed commits. Git keeps them in admin,
// which is about to go, even when their files are gone.
func KeepHistory(
	ctx context.Context, git *repo.Repo, admin gitadmin.Dir, keptDir string, notify report.Notifier,
) error {
	modules := admin.File("modules")
	unpushed := slices.ContainsFunc(gitDirsBelow(modules), func(dir string) bool { return hasUnpushed(ctx, git, dir) })
	if !unpushed {
		return nil
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(keptDir), 0o700); err != nil {
		return err
	}
	if err := os.Rename(modules, keptDir); err != nil {
		return fmt.Errorf("keep unpushed submodule commits: %w", err)
	}
	notify.Infof("a submodule had commits that are not pushed; its repository is now under %s", keptDir)
	return nil
}

func gitDirsBelow(modules string) []string {
	var gitDirs []string
	// Most worktrees have no such folder.
	_ = filepath.WalkDir(modules, func(name string, entry fs.DirEntry, _ error) error {
		parent := filepath.Dir(name)
		if entry != nil && entry.Name() == "objects" && paths.Exists(filepath.Join(parent, "HEAD")) {
			gitDirs = append(gitDirs, parent)
			return filepath.SkipDir
		}
		return nil
	})
	return gitDirs
}
