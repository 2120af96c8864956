package local

import (
	"io/fs"
	"path/filepath"
	"slices"
)

// PathsFor returns the paths from the top of the repository that a typed one may mean, the likeliest first. A relative
// path starts in dir, if that is in one of the checkouts, or else at the top. There are none for a path outside.
func PathsFor(typed, dir string, checkouts ...string) []string {
	var paths []string
	add := func(path string) {
		path = filepath.ToSlash(filepath.Clean(path))
		if fs.ValidPath(path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if filepath.IsAbs(typed) {
		dir, typed = filepath.Split(typed)
		if folder, inside := within(dir, checkouts); inside {
			add(filepath.Join(folder, typed))
		}
		return paths
	}
	if folder, inside := within(dir, checkouts); inside {
		add(filepath.Join(folder, typed))
	}
	add(typed)
	return paths
}

// within returns a folder's path from the top of the first checkout that holds it.
func within(dir string, checkouts []string) (string, bool) {
	if dir == "" {
		return "", false
	}
	for _, top := range checkouts {
		folder, err := filepath.Rel(withoutLinks(top), withoutLinks(dir))
		if top != "" && err == nil && filepath.IsLocal(folder) {
			return folder, true
		}
	}
	return "", false
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
