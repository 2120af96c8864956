package artifacts

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/buildoutput"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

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
	if parent := buildoutput.Folder(name, ignored); parent != "" {
		c.folder = parent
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
		if c.Bytes > maxFileBytes {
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

// groupTaggedFolders treats each ignored folder that a tool has tagged as its cache as build output.
func groupTaggedFolders(found []*candidate) {
	for _, tag := range found {
		folder, name := path.Split(tag.Path)
		if name != buildoutput.CacheTag || folder == "" || !tag.Ignored || tag.reproducible {
			continue
		}
		for _, c := range found {
			if c.Ignored && strings.HasPrefix(c.Path, folder) {
				c.folder = folder
				c.reproducible = true
			}
		}
	}
}

// findCandidates lists each uncommitted and ignored file once. It follows no link.
func findCandidates(
	ctx context.Context, worktree workdir.Dir, root *os.Root, committed, onDisk repo.Hash,
) ([]*candidate, error) {
	changed, err := worktree.Git.DiffTrees(committed, onDisk)
	if err != nil {
		return nil, err
	}
	ignored, err := worktree.Ignored(ctx)
	if err != nil {
		return nil, err
	}
	found := uncommittedFiles(root, changed)
	for _, name := range ignored {
		files, err := ignoredFiles(ctx, worktree.Path, name)
		if err != nil {
			return nil, err
		}
		found = append(found, files...)
	}
	groupTaggedFolders(found)
	return withoutDuplicates(found), nil
}

func uncommittedFiles(root *os.Root, changed map[string]repo.Hash) []*candidate {
	var found []*candidate
	for name, blob := range changed {
		if blob == "" {
			continue // deleted
		}
		info, err := root.Lstat(filepath.FromSlash(name))
		// A folder here is a submodule that stands at another commit.
		if err != nil || info.IsDir() {
			continue
		}
		found = append(found, newCandidate(name, topFolder(name), false, info))
	}
	return found
}

// ignoredFiles returns an ignored file, or the files below an ignored folder.
func ignoredFiles(ctx context.Context, worktree, name string) ([]*candidate, error) {
	folder := topFolder(name)
	if strings.HasSuffix(name, "/") {
		folder = name
	}
	var found []*candidate
	err := filepath.WalkDir(filepath.Join(worktree, name), func(file string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo // with none, the file counts as unreadable
		if err == nil {
			if entry.IsDir() && entry.Name() != ".git" {
				return context.Cause(ctx)
			}
			info, _ = entry.Info()
		}
		relative, _ := paths.Inside(worktree, file)
		c := newCandidate(relative, folder, true, info)
		if info != nil && info.Mode().IsRegular() && buildoutput.IsCompiled(file, info) {
			c.skipped = SkippedBuildOutput
		}
		found = append(found, c)
		if entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}

// withoutDuplicates keeps the first candidate for each path.
func withoutDuplicates(found []*candidate) []*candidate {
	var unique []*candidate
	seen := map[string]bool{}
	for _, c := range found {
		if !seen[c.Path] {
			seen[c.Path] = true
			unique = append(unique, c)
		}
	}
	return unique
}
