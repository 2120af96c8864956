package codetree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// Checkout is the code in a folder, uncommitted files included.
type Checkout struct {
	Tree Tree
	// Paths are the files and folders of which one must change for Tree to change.
	Paths []string
}

// OfCheckout lists the code in a checkout, as it is on disk.
func OfCheckout(ctx context.Context, git *repo.Repo, dir string) (Checkout, error) {
	checkout, err := listCheckout(ctx, git, dir)
	if err != nil {
		return Checkout{}, fmt.Errorf("list the files in %s: %w", dir, err)
	}
	return checkout, nil
}

func listCheckout(ctx context.Context, git *repo.Repo, dir string) (Checkout, error) {
	index, err := copyIndex(git, dir)
	if err != nil {
		return Checkout{}, err
	}
	defer index.discard()
	seen, err := index.takeInChanges(ctx)
	if err != nil {
		return Checkout{}, err
	}
	list, err := index.run(ctx, nil, "ls-files", "--stage", "-z")
	if err != nil {
		return Checkout{}, err
	}
	const hashField = 1
	tree := parse(list, hashField)
	untracked, err := index.untrackedFolders(ctx)
	if err != nil {
		return Checkout{}, err
	}
	checkout := Checkout{Tree: tree, Paths: withFolders(slices.Concat(seen, untracked))}
	for name := range tree {
		if tree.IsSubmodule(name) {
			if err := checkout.addSubmodule(ctx, git, dir, name); err != nil {
				return Checkout{}, err
			}
		}
	}
	return checkout, nil
}

// addSubmodule makes uncommitted changes inside a submodule count.
func (c *Checkout) addSubmodule(ctx context.Context, git *repo.Repo, dir, name string) error {
	folder := filepath.Join(dir, name)
	if !exists(filepath.Join(folder, ".git")) {
		return nil
	}
	inner, err := listCheckout(ctx, git, folder)
	if err != nil {
		return err
	}
	committed, err := listCommit(ctx, git, folder, "HEAD")
	if err != nil {
		return err
	}
	if !maps.Equal(inner.Tree, committed) {
		c.Tree[name] += " " + string(inner.Tree.ID())
	}
	for _, innerName := range inner.Paths {
		c.Paths = append(c.Paths, path.Join(name, innerName))
	}
	return nil
}

// withFolders adds each folder that leads to one of the names, since a new file dates its folder.
func withFolders(names []string) []string {
	all := map[string]bool{".": true}
	for _, name := range names {
		if isBoardFile(name) {
			continue
		}
		for name = path.Clean(name); !all[name]; name = path.Dir(name) {
			all[name] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// scratchIndex is a copy of a checkout's index, which knows the files that need not be read again.
type scratchIndex struct {
	git       *repo.Repo
	dir, file string
}

func copyIndex(git *repo.Repo, dir string) (scratchIndex, error) {
	checkout, err := repo.Open(dir)
	if err != nil {
		return scratchIndex{}, err
	}
	defer checkout.Close()
	folder, err := os.MkdirTemp("", "kangentic-index-")
	if err != nil {
		return scratchIndex{}, err
	}
	index := scratchIndex{git: git, dir: dir, file: filepath.Join(folder, "index")}
	err = copyWithDate(filepath.Join(checkout.GitDir, "index"), index.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		index.discard()
		return scratchIndex{}, err
	}
	return index, nil
}

// copyWithDate keeps the date because git distrusts a file that is as new as the index. A newer one would hide an edit.
func copyWithDate(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func (s scratchIndex) discard() { _ = os.RemoveAll(filepath.Dir(s.file)) }

func (s scratchIndex) run(ctx context.Context, stdin []byte, args ...string) (string, error) {
	// Each of these settings could hide a file, refuse it, or write beside the real index.
	settings := []string{
		"-c", "core.safecrlf=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false",
		"-c", "core.splitIndex=false", "-c", "index.sparse=false",
	}
	env := []string{"GIT_INDEX_FILE=" + s.file}
	return s.git.Run(ctx, repo.Command{Dir: s.dir, Env: env, Args: append(settings, args...), Stdin: stdin})
}

func (s scratchIndex) update(ctx context.Context, names []string, flags ...string) error {
	if len(names) == 0 {
		return nil
	}
	args := slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})
	_, err := s.run(ctx, []byte(strings.Join(names, "\x00")+"\x00"), args...)
	return err
}

// takeInChanges makes the index say what is on disk. It returns every path that it has met, deleted files too.
func (s scratchIndex) takeInChanges(ctx context.Context) (seen []string, err error) {
	list, err := s.run(ctx, nil, "ls-files", "-z", "-v", "--cached", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var hidden, changed, added []string
	for _, line := range splitZ(list) {
		tag, name, _ := strings.Cut(line, " ")
		seen = append(seen, name)
		switch {
		case tag == "H", isBoardFile(name):
		case tag == "?" && strings.HasSuffix(name, "/"): // another repository, which is no part of this one
		case tag == "?":
			added = append(added, name)
		case tag == "C", tag == "M":
			changed = append(changed, name)
		case tag == "h", exists(filepath.Join(s.dir, name)): // git was told not to look at it
			hidden = append(hidden, name)
		}
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if err := s.update(ctx, hidden, flag); err != nil {
			return nil, err
		}
	}
	// Deletions go first, since a new folder may stand where a file did.
	names := slices.Concat(slices.Compact(changed), hidden, added)
	return seen, s.update(ctx, names, "--info-only", "--add", "--remove", "--replace")
}

// untrackedFolders returns the folders that hold no tracked file, and may yet get a file that counts.
func (s scratchIndex) untrackedFolders(ctx context.Context) ([]string, error) {
	list, err := s.run(ctx, nil, "ls-files", "-z", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, top := range splitZ(list) {
		// A folder that cannot be read hides its files from git too.
		_ = filepath.WalkDir(filepath.Join(s.dir, top), func(name string, entry fs.DirEntry, _ error) error {
			if entry == nil || !entry.IsDir() {
				return nil
			}
			if entry.Name() == ".git" {
				return fs.SkipDir
			}
			relative, err := filepath.Rel(s.dir, name)
			folders = append(folders, filepath.ToSlash(relative)+"/")
			return err
		})
	}
	return folders, nil
}
