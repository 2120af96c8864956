package hookfiles

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
)

// Folders returns the folders of a checkout that may hold hooks: the usual ones, and the one that git is set to use.
func Folders(ctx context.Context, git *repo.Repo) ([]string, error) {
	folders := []string{".husky", ".githooks", ".lefthook"}
	setting, err := git.Setting(ctx, "core.hooksPath")
	if setting == "" || err != nil {
		return folders, err
	}
	if inside, err := filepath.Rel(git.MainCheckout, setting); err == nil && filepath.IsAbs(setting) {
		setting = inside
	}
	files := Files{folder: path.Clean(filepath.ToSlash(setting))}
	switch {
	case !files.folderIsInCheckout():
		return folders, nil
	case files.isHuskys():
		return append(folders, path.Dir(files.folder)), nil
	}
	return append(folders, files.folder), nil
}

// IsSettings reports whether a path from the top of a checkout is that of a hook manager's settings.
func IsSettings(name string) bool {
	return slices.ContainsFunc(managerSettings, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // it fails only for a malformed pattern
		return matches
	})
}
