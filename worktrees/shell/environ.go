package shell

import (
	"path/filepath"

	"kangentic/worktrees/internal/environ"
)

// Environ returns env for a program that works in dir. What points into another checkout of the same clone, such as a
// virtualenv or a folder of PATH, points to the same place in dir's checkout, or is left out.
func Environ(dir string, env []string) []string { return environ.For(dir, env).Vars }

// PathOf returns the folders of the PATH in env.
func PathOf(env []string) []string { return filepath.SplitList(environ.ValueOf(env, "PATH")) }
