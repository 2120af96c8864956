package githook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
)

// folder is where git looks for one checkout's hooks.
type folder struct {
	repo *repo.Repo
	// path has its links resolved, so that it shows whose the folder is.
	path string
	// shared is true if other repositories may use the folder.
	shared bool
}

func findFolder(ctx context.Context, r *repo.Repo) (folder, error) {
	scope, path, err := hooksPath(ctx, r)
	if err != nil {
		return folder{}, err
	}
	setForOthersToo := filepath.IsAbs(path) && scope != "local" && scope != "worktree"
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(r.Checkout, r.GitDir), path)
	}
	f := folder{repo: r, path: resolveLinks(path)}
	inRepository := within(r.CommonDir, f.path) || f.checkout() != ""
	f.shared = setForOthersToo || !inRepository
	return f, nil
}

// hooksPath returns core.hooksPath or its default, and the scope of the config that sets it.
func hooksPath(ctx context.Context, r *repo.Repo) (scope, path string, err error) {
	const unset = 1
	setting, err := r.Git(ctx, "config", "--show-scope", "--type=path", "--get", "core.hooksPath")
	if repo.ExitCode(err) == unset {
		return "local", filepath.Join(r.CommonDir, "hooks"), nil
	}
	if err != nil {
		return "", "", err
	}
	scope, path, _ = strings.Cut(setting, "\t")
	return scope, path, nil
}

// resolveLinks also works for a path whose end does not exist yet.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveLinks(parent), filepath.Base(path))
	}
	return path
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	if err != nil {
		return false
	}
	return dir != "" && filepath.IsLocal(relative)
}

// checkout returns the working tree that holds the folder, if one does.
func (f folder) checkout() string {
	for _, checkout := range []string{f.repo.Checkout, f.repo.MainCheckout} {
		if within(checkout, f.path) {
			return checkout
		}
	}
	return ""
}

func (f folder) script(name Name) script {
	return script{name: name, path: filepath.Join(f.path, string(name))}
}

// switchedOff is true of core.hooksPath=/dev/null and the like.
func (f folder) switchedOff() bool {
	info, err := os.Stat(f.path)
	return err == nil && !info.IsDir()
}

// obstacle says why install must leave a hook's file alone, if it must.
func (f folder) obstacle(ctx context.Context, s script) string {
	if f.shared {
		return "git takes hooks from " + f.path + ", which other repositories may share"
	}
	if !within(f.repo.CommonDir, f.path) && !f.ignores(ctx, s) {
		return "git takes hooks from " + f.path + ", whose files are the project's"
	}
	if exists(s.path) && !s.takesLine() {
		return s.reasonNotToDisplace()
	}
	return ""
}

// ignores is false for a tracked file, whatever the patterns say.
func (f folder) ignores(ctx context.Context, s script) bool {
	args := []string{"check-ignore", "--quiet", "--", s.path}
	_, err := f.repo.Run(ctx, repo.Command{Dir: f.checkout(), Args: args})
	return err == nil
}
