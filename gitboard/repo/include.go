package repo

import (
	"context"
	"path"
	"slices"
	"strings"

	"kangentic/gitboard/home"
)

const worktreeIncludeKey = "includeif.gitdir:./worktrees/.path"

// IncludeInWorktrees has every linked worktree read the git config file called
// name in StateDir. The file must set nothing that Repo reads: Open skips it.
func (r *Repo) IncludeInWorktrees(ctx context.Context, name string) error {
	file := path.Join(home.ConfigIncludePrefix, name)
	if slices.Contains(r.config[worktreeIncludeKey], file) {
		return nil
	}
	_, err := r.Git(ctx, "config", "--local", "--replace-all", "--fixed-value",
		"includeIf.gitdir:./worktrees/.path", file, file)
	return err
}

// includesOthers reports whether the config pulls in a file that is not kangentic's.
func (s settings) includesOthers() bool {
	foreign := func(file string) bool { return !strings.HasPrefix(file, home.ConfigIncludePrefix) }
	for key, files := range s {
		includes := key == "include.path" || strings.HasPrefix(key, "includeif.")
		if includes && slices.ContainsFunc(files, foreign) {
			return true
		}
	}
	return false
}
