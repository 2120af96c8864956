// Package environ keeps the environment of a program in one checkout from pointing at the clone's other checkouts.
// The person's shell is often set up for the main checkout, and an agent would build and test that code unawares.
package environ

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
)

// codePaths say where code is found or built. They are turned to the worktree even if nothing is there yet.
var codePaths = []string{
	"PATH", "PYTHONPATH", "MYPYPATH", "UV_PROJECT_ENVIRONMENT", "NODE_PATH", "RUBYLIB", "BUNDLE_GEMFILE", "PERL5LIB",
	"CLASSPATH", "CARGO_TARGET_DIR", "GOBIN", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PKG_CONFIG_PATH", "CPATH",
}

// Environment is what a program gets.
type Environment struct {
	// Vars are NAME=value pairs.
	Vars []string
	// Deactivated is the Python environment that was left out and has no counterpart in the worktree, if any.
	Deactivated string
}

// For returns vars as they should be for a program that works in dir. It starts no process.
func For(dir string, vars []string) Environment {
	r, err := repo.Open(dir)
	if err != nil {
		return Environment{Vars: vars}
	}
	defer r.Close()
	c := checkoutsOf(r)
	if c.own == "" || len(c.others) == 0 {
		return Environment{Vars: vars}
	}
	return c.turnAll(vars)
}

// Foresee is For in a worktree that is yet to be made. It returns the Python environment that would be left out.
func Foresee(r *repo.Repo, vars []string) (deactivated string) {
	c := checkoutsOf(r)
	c.others = append(c.others, c.own)
	c.own = filepath.Join(r.CommonDir, "no worktree yet")
	return c.turnAll(vars).Deactivated
}

// checkouts are those of one clone, seen from one of them.
type checkouts struct {
	own    string
	others []string
	// spared are folders that may lie in a checkout without being part of its code.
	spared []string
}

func checkoutsOf(r *repo.Repo) checkouts {
	all := []string{r.MainCheckout}
	admins, _ := gitadmin.List(r) // the main checkout is the one that matters most
	for _, admin := range admins {
		all = append(all, admin.Checkout())
	}
	others := slices.DeleteFunc(all, func(checkout string) bool { return checkout == "" || checkout == r.Checkout })
	c := checkouts{own: r.Checkout, others: others, spared: []string{r.CommonDir}}
	// The home folder itself may be the checkout, as for a repository of dotfiles.
	if home, err := os.UserHomeDir(); err == nil {
		c.spared = append(c.spared, paths.Canonical(home))
	}
	return c
}

// counterpart returns the same place in the own checkout, if path lies in another.
func (c checkouts) counterpart(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	path = paths.Canonical(path)
	// Checkouts may lie inside each other, so the nearest counts.
	var nearest, rest string
	for _, folder := range slices.Concat([]string{c.own}, c.spared, c.others) {
		if relative, inside := paths.Inside(folder, path); inside && len(folder) > len(nearest) {
			nearest = folder
			rest = relative
		}
	}
	if nearest == "" || nearest == c.own || slices.Contains(c.spared, nearest) {
		return "", false
	}
	return filepath.Join(c.own, rest), true
}

func (c checkouts) turnAll(vars []string) Environment {
	var env Environment
	_, direnvElsewhere := c.counterpart(strings.TrimPrefix(ValueOf(vars, "DIRENV_DIR"), "-"))
	for _, pair := range vars {
		name, value, _ := strings.Cut(pair, "=")
		keep := true
		switch {
		case name == "VIRTUAL_ENV", name == "CONDA_PREFIX":
			replacement, tied := c.replacePython(value)
			keep = !tied || paths.Exists(replacement)
			if keep {
				value = replacement
			} else {
				env.Deactivated = value
			}
		case name == "GOWORK":
			// Go fails on a workspace file that is not there, and looks for one by itself if none is named.
			if turned, elsewhere := c.counterpart(value); elsewhere {
				value = turned
				keep = paths.Exists(turned)
			}
		case strings.HasPrefix(name, "DIRENV_"):
			// With these, a shell's direnv hook would bring back the values from before.
			keep = !direnvElsewhere
		default:
			value = c.turn(name, value)
		}
		if keep {
			env.Vars = append(env.Vars, name+"="+value)
		}
	}
	return env
}

// turn returns a variable's value for the own checkout.
func (c checkouts) turn(name, value string) string {
	if name == "NODE_OPTIONS" {
		return mapParts(value, " ", c.turnIfThere)
	}
	return mapParts(value, string(os.PathListSeparator), func(path string) string {
		turned, elsewhere := c.counterpart(path)
		isProgramPath := strings.EqualFold(name, "PATH")
		switch {
		case isProgramPath && !elsewhere:
			return c.turnPythonPrograms(path)
		case !elsewhere, isOwnVariable(name):
			return path
		case isProgramPath, slices.Contains(codePaths, name), turned == c.own:
			return turned
		case holdsSettings(name):
			return path
		}
		// A file that only the checkout has, such as a key, is still wanted from there.
		return c.turnIfThere(path)
	})
}

func (c checkouts) turnIfThere(path string) string {
	if turned, elsewhere := c.counterpart(path); elsewhere && paths.Exists(turned) {
		return turned
	}
	return path
}

// isOwnVariable is true of the variables that mean the checkout that they name.
func isOwnVariable(name string) bool {
	return strings.HasPrefix(name, "KANGENTIC_") || strings.HasPrefix(name, "GIT_")
}

// holdsSettings is true of the variables for a tool's own folder. That has state, such as a sign-in, which the tracked
// files in a worktree lack.
func holdsSettings(name string) bool {
	return strings.HasSuffix(name, "HOME") || strings.Contains(strings.ToUpper(name), "CONFIG") || name == "TMPDIR"
}

func mapParts(value, separator string, turn func(string) string) string {
	parts := strings.Split(value, separator)
	for i, part := range parts {
		parts[i] = turn(part)
	}
	return strings.Join(parts, separator)
}

// ValueOf returns the last value of a name, which is the one that counts.
func ValueOf(vars []string, name string) string {
	for _, pair := range slices.Backward(vars) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}
