package repo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Identity returns the author that git would put on a commit, as "Name <email>".
func (r *Repo) Identity(ctx context.Context) (string, error) {
	if person := r.plainIdentity(); person != "" {
		return person, nil
	}
	// Left to guess, git makes an address from the host's name, which must not reach teammates.
	ident, err := r.Git(ctx, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
	if exit, ok := errors.AsType[*ExitError](err); ok {
		// Any other fault, such as a broken config file, also fails this.
		if _, other := r.Git(ctx, "rev-parse", "--git-dir"); other != nil {
			return "", exit
		}
		return "", errors.New("git does not know who you are; run `git config --global user.name \"Your Name\"` " +
			"and `git config --global user.email you@example.com`")
	}
	if err != nil {
		return "", err
	}
	return ident[:strings.LastIndexByte(ident, '>')+1], nil
}

// plainIdentity reads user.name and user.email itself, since starting git is a
// quarter of a command's time. It returns nothing if anything else could have a say.
func (r *Repo) plainIdentity() string {
	home := os.Getenv("HOME")
	overridden := slices.ContainsFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_AUTHOR_") || strings.HasPrefix(pair, "GIT_CONFIG_") && !strings.HasPrefix(pair, "GIT_CONFIG_NOSYSTEM=")
	})
	if overridden || home == "" || r.config.enabled("extensions.worktreeconfig") {
		return ""
	}
	all := settings{}
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	for _, path := range []string{filepath.Join(xdg, "git", "config"), filepath.Join(home, ".gitconfig")} {
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) && !all.addFile(path) {
			return ""
		}
	}
	value := func(key string) string {
		if _, local := r.config[key]; local {
			return r.config.last(key)
		}
		return all.last(key)
	}
	name := value("user.name")
	email := value("user.email")
	for _, text := range []string{name, email} {
		if text == "" || strings.Trim(text, " \t.,:;'") != text || strings.ContainsAny(text, "<>\"\\\n\t") { // git would tidy it
			return ""
		}
	}
	if value("author.name")+value("author.email") != "" {
		return ""
	}
	return name + " <" + email + ">"
}
