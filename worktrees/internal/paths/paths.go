// Package paths has the few operations on paths and files that all parts of worktrees share.
package paths

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
)

// Root is the main checkout, or the folder around a bare repository. git.worktreeDir is relative to it.
func Root(r *repo.Repo) string {
	return cmp.Or(r.MainCheckout, filepath.Dir(r.CommonDir))
}

// Exists follows no link.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Absolute takes a relative name as relative to base.
func Absolute(base, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

// Canonical resolves the links in an absolute path, whose end need not exist.
func Canonical(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Canonical(parent), filepath.Base(name))
	}
	return name
}

// Inside returns name relative to dir, with slashes, and reports whether it is dir or lies below it.
func Inside(dir, name string) (string, bool) {
	relative, err := filepath.Rel(dir, name)
	if err != nil {
		return "", false
	}
	return filepath.ToSlash(relative), dir != "" && filepath.IsLocal(relative)
}

// IgnorePattern is the gitignore pattern that matches exactly one slash-separated path.
func IgnorePattern(name string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(name)
}

// ReadLine reads a file of one line. It returns "" for a file that cannot be read.
func ReadLine(name string) string {
	data, _ := os.ReadFile(name)
	return strings.TrimSpace(string(data))
}

// RemoveAll also deletes read-only folders, which package caches are made of.
func RemoveAll(dir string) error {
	if err := os.RemoveAll(dir); err == nil {
		return nil
	}
	// What stays unwritable shows in the second try.
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
