// Package hookfiles finds the files that git's hooks need in each checkout. All worktrees share the hooks in the git
// folder, but a relative core.hooksPath, such as husky's, and a manager's settings are looked up in the worktree.
package hookfiles

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// managerSettings are the files of lefthook and pre-commit, whose hooks are in the git folder.
var managerSettings = []string{"lefthook*.*", ".lefthook*.*", ".config/lefthook*.*", ".pre-commit-config.y*ml"}

// commitHooks are those that people count on to check an agent's work.
var commitHooks = []string{
	"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "pre-push",
}

// Files are the hooks' files in a checkout, by their paths from its top.
type Files struct {
	// Ignored are generated or personal, and a worktree gets copies of them.
	Ignored []string

	source workdir.Dir
	// folder is core.hooksPath, if that is relative.
	folder string
	// needed are the hooks and the settings without which a commit goes unchecked.
	needed []string
}

// In looks at the checkout whose hooks a new worktree is to get.
func In(ctx context.Context, source workdir.Dir) (Files, error) {
	files := Files{source: source}
	setting, err := source.Git.Setting(ctx, "core.hooksPath")
	if err != nil {
		return Files{}, err
	}
	if setting != "" && !filepath.IsAbs(setting) && !strings.HasPrefix(setting, "~") && setting != os.DevNull {
		files.folder = path.Clean(filepath.ToSlash(setting))
	}
	settings := files.findSettings()
	files.needed = slices.Concat(settings, files.findHooks())
	places := settings
	if files.folderIsInCheckout() {
		places = append(places, files.folder)
	}
	if len(places) == 0 {
		return files, nil
	}
	onlyIgnored := []string{"--others", "--ignored", "--exclude-standard", "--"}
	files.Ignored, err = source.List(ctx, append(onlyIgnored, places...)...)
	return files, err
}

func (f Files) folderIsInCheckout() bool {
	top, _, _ := strings.Cut(f.folder, "/")
	return filepath.IsLocal(f.folder) && top != "." && top != ".git"
}

func (f Files) findSettings() []string {
	var found []string
	for _, pattern := range managerSettings {
		names, _ := fs.Glob(os.DirFS(f.source.Path), pattern) // it fails only for a malformed pattern
		found = append(found, names...)
	}
	return found
}

func (f Files) findHooks() []string {
	if f.folder == "" {
		return nil
	}
	folders := []string{f.folder}
	if f.isHuskys() {
		folders = append(folders, path.Dir(f.folder))
	}
	var found []string
	for _, folder := range folders {
		for _, hook := range commitHooks {
			if name := path.Join(folder, hook); paths.Exists(filepath.Join(f.source.Path, name)) {
				found = append(found, name)
			}
		}
	}
	return found
}

// isHuskys reports whether the folder holds generated hooks, each of which calls the project's in the folder above.
func (f Files) isHuskys() bool { return path.Base(f.folder) == "_" }

// ProblemIn says why a commit in a worktree goes without some of the checkout's hooks, or "".
func (f Files) ProblemIn(worktree string) string {
	missing := slices.DeleteFunc(slices.Clone(f.needed), func(name string) bool {
		_, err := os.Stat(filepath.Join(worktree, name))
		return err == nil
	})
	return f.problem(worktree, missing)
}

// ProblemAhead is ProblemIn for a worktree that is yet to be made.
func (f Files) ProblemAhead(ctx context.Context) (string, error) {
	var missing []string
	for _, name := range f.needed {
		head, err := f.source.Run(ctx, "ls-tree", "--name-only", "HEAD", "--", name)
		// Git fails for a path outside the checkout, and before the first commit.
		committed := err == nil && head != ""
		if !committed && !slices.Contains(f.Ignored, name) {
			missing = append(missing, name)
		}
	}
	return f.problem(f.source.Path, missing), context.Cause(ctx)
}

func (f Files) problem(checkout string, missing []string) string {
	switch {
	case len(missing) > 0 && f.folder != "" && !f.folderIsInCheckout():
		return fmt.Sprintf("core.hooksPath is %s, which leads nowhere from a worktree; make it an absolute path",
			f.folder)
	case len(missing) > 0:
		return fmt.Sprintf("it lacks %s; commit that to the base branch", report.Some(missing))
	case f.isHuskys() && !paths.Exists(filepath.Join(checkout, f.folder)):
		return fmt.Sprintf("husky has not made %s; run `npx husky` in the main checkout, or in setupScript", f.folder)
	}
	return ""
}
