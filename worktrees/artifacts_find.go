package worktrees

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// reproducible names the folders that an install or a run makes again. A part of one is of no use.
var reproducible = []string{
	"node_modules", ".pnpm-store", ".next", ".nuxt", ".turbo", ".venv", "venv", ".tox", "__pycache__", ".mypy_cache",
	".gradle", ".terraform", ".cache",
}

// candidate is a file that may become an artifact.
type candidate struct {
	Artifact
	mode fs.FileMode
	// folder is the group that shares a part of the budget, and a line in the manifest. It ends in a slash.
	folder       string
	reproducible bool
	skipped      SkipReason
}

// newCandidate takes a nil info for a file that cannot be looked at.
func newCandidate(name, folder string, ignored bool, info fs.FileInfo) *candidate {
	c := &candidate{Artifact: Artifact{Path: name, Ignored: ignored}, folder: folder}
	parts := strings.Split(name, "/")
	if at := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return slices.Contains(reproducible, part) }); at >= 0 {
		c.folder = strings.Join(parts[:at+1], "/") + "/"
		c.reproducible = true
	}
	switch {
	case info == nil:
		c.skipped = SkippedUnreadable
	case info.Mode()&fs.ModeSymlink != 0:
		c.skipped = SkippedLink
	case !info.Mode().IsRegular():
		c.skipped = SkippedSpecial
	default:
		c.Bytes = info.Size()
		c.mode = info.Mode()
		if c.Bytes > maxArtifactBytes {
			c.skipped = SkippedTooLarge
		}
	}
	return c
}

func topFolder(name string) string {
	if top, _, nested := strings.Cut(name, "/"); nested {
		return top + "/"
	}
	return wholeWorktree
}

// findArtifacts lists each uncommitted and ignored file once. It follows no link.
func (j *job) findArtifacts(ctx context.Context, root *os.Root, s snapshot) ([]*candidate, error) {
	changed, err := j.git.DiffTrees(s.headTree, s.tree)
	if err != nil {
		return nil, err
	}
	ignored, err := j.listIgnored(ctx)
	if err != nil {
		return nil, err
	}
	var found []*candidate
	seen := map[string]bool{}
	add := func(c *candidate) {
		if !seen[c.Path] {
			seen[c.Path] = true
			found = append(found, c)
		}
	}
	for name, blob := range changed {
		// A folder here is a submodule that stands at another commit.
		if info, err := root.Lstat(filepath.FromSlash(name)); blob != "" && err == nil && !info.IsDir() {
			add(newCandidate(name, topFolder(name), false, info))
		}
	}
	for _, name := range ignored {
		folder := topFolder(name)
		if strings.HasSuffix(name, "/") {
			folder = name
		}
		err := filepath.WalkDir(filepath.Join(root.Name(), name), func(path string, entry fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil && entry.IsDir() && entry.Name() != ".git" {
				return context.Cause(ctx)
			} else if err == nil {
				info, _ = entry.Info() // with none, it counts as unreadable
			}
			relative, _ := inside(root.Name(), path)
			add(newCandidate(relative, folder, true, info))
			if entry != nil && entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
