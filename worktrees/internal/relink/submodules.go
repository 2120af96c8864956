package relink

import (
	"context"
	"path/filepath"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// linkSubmodules mends the submodules below a folder. Their git folders lie in the worktree's, and have moved with it.
func linkSubmodules(ctx context.Context, admin gitadmin.Dir, folder workdir.Dir) error {
	list := filepath.Join(folder.Path, ".gitmodules")
	if !paths.Exists(list) {
		return nil
	}
	// Git does not run in the folder itself until its links are mended.
	entries, err := folder.Git.Git(ctx, "config", "-z", "--file", list, "--get-regexp", `^submodule\..*\.path$`)
	if repo.ExitCode(err) > 0 {
		return nil // it lists none, or is being edited
	}
	if err != nil {
		return err
	}
	for _, entry := range workdir.SplitZ(entries) {
		_, name, _ := strings.Cut(entry, "\n")
		if !filepath.IsLocal(name) || filepath.Clean(name) == "." {
			continue
		}
		if err := linkSubmodule(ctx, admin, workdir.At(folder.Git, filepath.Join(folder.Path, name))); err != nil {
			return err
		}
	}
	return nil
}

func linkSubmodule(ctx context.Context, admin gitadmin.Dir, submodule workdir.Dir) error {
	old := filepath.ToSlash(string(gitadmin.Of(submodule.Path)))
	_, name, ours := strings.Cut(old, "/worktrees/"+admin.Name()+"/modules/")
	if !ours || paths.Canonical(submodule.Path) != submodule.Path {
		return nil
	}
	gitDir := filepath.Join(admin.File("modules"), name)
	toGitDir, err := filepath.Rel(submodule.Path, gitDir)
	if err != nil {
		return err
	}
	toFiles, err := filepath.Rel(gitDir, submodule.Path)
	if err != nil {
		return err
	}
	config := filepath.Join(gitDir, "config")
	_, err = submodule.Git.Git(ctx, "config", "--file", config, "core.worktree", filepath.ToSlash(toFiles))
	if err != nil {
		return err
	}
	link := "gitdir: " + filepath.ToSlash(toGitDir) + "\n"
	if err := private.Write(filepath.Join(submodule.Path, ".git"), []byte(link)); err != nil {
		return err
	}
	return linkSubmodules(ctx, admin, submodule)
}
