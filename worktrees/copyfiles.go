package worktrees

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// digest is the SHA-256 of a file, in hexadecimal.
type digest string

func digestOf(data []byte) digest { return digest(fmt.Sprintf("%x", sha256.Sum256(data))) }

// copyFiles copies git.copyFiles into the worktree and has git ignore them. The
// list can come from a teammate, so os.Root keeps both ends inside their checkouts.
func (j *job) copyFiles(ctx context.Context) (map[string]digest, error) {
	if len(j.options.CopyFiles) == 0 {
		return nil, nil
	}
	from, err := os.OpenRoot(cmp.Or(j.repo.MainCheckout, j.startedIn(), j.root()))
	if err != nil {
		return nil, err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenRoot(j.folder())
	if err != nil {
		return nil, err
	}
	defer func() { _ = to.Close() }()

	copied := map[string]digest{}
	for _, listed := range j.options.CopyFiles {
		name := filepath.ToSlash(filepath.Clean(listed))
		if copied[name] != "" {
			continue
		}
		sum, err := copyFile(from, to, name)
		switch {
		case err == nil:
			copied[name] = sum
		case !errors.Is(err, fs.ErrNotExist):
			j.notify("git.copyFiles: skipped %q: %v", listed, err)
		}
	}
	names := slices.Sorted(maps.Keys(copied))
	ignored, err := j.ignoredAmong(ctx, names)
	if err != nil {
		return nil, err
	}
	var patterns []string
	for _, name := range names {
		if !slices.Contains(ignored, name) {
			patterns = append(patterns, ignorePattern(name))
		}
	}
	return copied, j.exclusively(func() error { return j.git.Exclude(patterns...) })
}

func copyFile(from, to *os.Root, name string) (digest, error) {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "\r\n") || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
		return "", errors.New("it is not a path inside the checkout")
	}
	info, err := from.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a file")
	}
	if _, err := to.Lstat(name); err == nil {
		return "", errors.New("the branch has its own, and a copy over it would get committed")
	}
	data, err := from.ReadFile(name)
	if err != nil {
		return "", err
	}
	if err := to.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return "", err
	}
	return digestOf(data), to.WriteFile(name, data, info.Mode().Perm())
}

// ignoredAmong returns those of the worktree's paths that git ignores.
func (j *job) ignoredAmong(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The prefix keeps a leading colon from being read as pathspec magic.
	var asked []string
	for _, name := range names {
		asked = append(asked, "./"+name)
	}
	output, err := j.git.Run(ctx, repo.Command{
		Dir: j.folder(), Args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, Stdin: nulTerminated(asked),
	})
	if repo.ExitCode(err) == 1 {
		return nil, nil
	}
	ignored := fields(output)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, err
}

// keepEditedCopies saves copied files that were changed in the worktree. They
// tend to hold secrets, so they go to the private state folder and not into git.
func (j *job) keepEditedCopies() error {
	dir := j.keptDir()
	for name, was := range j.rec.Copied {
		data, err := os.ReadFile(filepath.Join(j.folder(), name))
		if err != nil || digestOf(data) == was {
			continue
		}
		kept := filepath.Join(dir, name)
		if err := private.Write(kept, data); err != nil {
			return err
		}
		j.notify("%s was changed in the worktree; that version is now %s", name, kept)
	}
	return nil
}

// keptDir names a new folder for work that a rescue commit cannot hold.
func (j *job) keptDir() string {
	return filepath.Join(j.stateDir(), "kept", string(j.task)+"-"+schema.RandomID(4))
}
