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
	return ident[:strings.LastIndexByte(ident, '>')+1], nil // the time follows
}

// plainIdentity reads user.name and user.email itself, since starting git is a
// quarter of a command's time. It returns nothing if anything else could have a say.
func (r *Repo) plainIdentity() string {
	if slices.ContainsFunc(os.Environ(), mayOverrideIdentity) || r.config.enabled("extensions.worktreeconfig") {
		return ""
	}
	global, complete := readGlobalSettings()
	if !complete {
		return ""
	}
	value := func(key string) string {
		if _, local := r.config[key]; local {
			return r.config.last(key)
		}
		return global.last(key)
	}
	if value("author.name") != "" || value("author.email") != "" {
		return ""
	}
	name := value("user.name")
	email := value("user.email")
	if !gitTakesAsItIs(name) || !gitTakesAsItIs(email) {
		return ""
	}
	return name + " <" + email + ">"
}

// mayOverrideIdentity takes a NAME=value pair of the environment.
func mayOverrideIdentity(pair string) bool {
	if strings.HasPrefix(pair, "GIT_CONFIG_NOSYSTEM=") {
		return false
	}
	return strings.HasPrefix(pair, "GIT_AUTHOR_") || strings.HasPrefix(pair, "GIT_CONFIG_")
}

// readGlobalSettings reads the person's own git config. complete is false if only git can tell what that says.
func readGlobalSettings() (global settings, complete bool) {
	home := os.Getenv("HOME")
	if home == "" {
		return nil, false
	}
	global = settings{}
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	for _, path := range []string{filepath.Join(xdg, "git", "config"), filepath.Join(home, ".gitconfig")} {
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
			continue
		}
		if !global.addFile(path) {
			return nil, false
		}
	}
	return global, true
}

// gitTakesAsItIs is false of a name or an address that git would refuse or tidy.
func gitTakesAsItIs(text string) bool {
	return text != "" && strings.Trim(text, " \t.,:;'") == text && !strings.ContainsAny(text, "<>\"\\\n\t")
}
