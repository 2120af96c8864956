package threads

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const largestFile = 32 << 20

// Why a path has no lines. Each reads on from the path.
var (
	ErrMissing  = errors.New("does not exist")
	errBinary   = errors.New("is a binary file")
	errFolder   = errors.New("is a folder")
	errNotPlain = errors.New("is a link or a submodule")
	errTooLarge = errors.New("is larger than 32 MiB")
)

// HasNoLines reports whether an error says what a path is, rather than that it could not be read.
func HasNoLines(err error) bool {
	causes := []error{ErrMissing, errBinary, errFolder, errNotPlain, errTooLarge}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// ReadLines returns the lines of a file in a commit or, if dir is set, on disk in that checkout.
func ReadLines(git *repo.Repo, commit repo.Hash, dir, path string) ([]string, error) {
	v := version{git: git, commit: commit, dir: dir, texts: map[string]text{}}
	lines, err := v.read(path)
	return lines.quote(), err
}

// version is one side of a task's work.
type version struct {
	git *repo.Repo
	// commit is empty if this clone lacks the side.
	commit repo.Hash
	// dir is a checkout of the commit, whose files count as they are on disk. It may be empty.
	dir   string
	texts map[string]text
}

// sides is a task's work, as this clone has it.
type sides struct{ before, after *version }

func (s sides) of(side schema.Side) *version {
	if side == schema.OldSide {
		return s.before
	}
	return s.after
}

func (s *Service) versionAt(commit repo.Hash, dir string) *version {
	return &version{git: s.Repo, commit: commit, dir: dir, texts: map[string]text{}}
}

// sidesOf fails with a Conflict if this clone lacks the work.
func (s *Service) sidesOf(ctx context.Context, task schema.TaskID) (sides, error) {
	ends, err := s.Changes.Ends(ctx, string(task))
	return sides{before: s.versionAt(ends.From, ""), after: s.versionAt(ends.To, ends.Checkout)}, err
}

// ifPresent returns a commit if this clone has it, and otherwise nothing.
func (s *Service) ifPresent(commit schema.CommitID) repo.Hash {
	if commit == "" {
		return ""
	}
	if _, err := s.Repo.Commit(repo.Hash(commit)); err != nil {
		return ""
	}
	return repo.Hash(commit)
}

// read returns a file's lines. The path must be one that fs.ValidPath allows.
func (v *version) read(path string) (text, error) {
	if lines, known := v.texts[path]; known {
		return lines, nil
	}
	read := v.readCommitted
	if v.dir != "" {
		read = v.readFromDisk
	}
	content, err := read(path)
	if err != nil {
		return nil, err
	}
	const gitLooksAt = 8000
	if bytes.IndexByte(content[:min(len(content), gitLooksAt)], 0) >= 0 {
		return nil, errBinary
	}
	v.texts[path] = textOf(content)
	return v.texts[path], nil
}

func (v *version) readCommitted(path string) ([]byte, error) {
	entry, err := v.git.Lookup(v.commit, path)
	switch {
	case err != nil:
		return nil, err
	case entry.Hash == "":
		return nil, ErrMissing
	case entry.IsTree():
		return nil, errFolder
	case !entry.IsFile():
		return nil, errNotPlain
	}
	content, err := v.git.Blob(entry.Hash, largestFile)
	if errors.Is(err, repo.ErrTooLarge) {
		return nil, errTooLarge
	}
	return content, err
}

// readFromDisk follows no link out of the checkout, since what it reads may be quoted to the whole team.
func (v *version) readFromDisk(path string) ([]byte, error) {
	root, err := os.OpenRoot(v.dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	for end := range len(path) {
		if path[end] != '/' {
			continue
		}
		if folder, err := root.Lstat(path[:end]); err == nil && folder.Mode()&fs.ModeSymlink != 0 {
			return nil, errNotPlain
		}
	}
	info, err := root.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EINVAL):
		return nil, ErrMissing
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	case !info.Mode().IsRegular():
		return nil, errNotPlain
	case info.Size() > largestFile:
		return nil, errTooLarge
	}
	return root.ReadFile(path)
}

// run runs git without getting in the way of the agent's own, and returns the names that it prints.
func (v *version) run(ctx context.Context, args ...string) ([]string, error) {
	options := []string{"--no-optional-locks", "--literal-pathspecs", "-c", "diff.autoRefreshIndex=false"}
	output, err := v.git.Run(ctx, repo.Command{Dir: v.dir, Args: append(options, args...)})
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// moves is how a version's files differ from those of an earlier commit.
type moves struct {
	// renamed maps old names to new ones, as far as git can tell.
	renamed map[string]string
	// added lists the files that are new, under whatever name.
	added []string
}

func (v *version) movesSince(ctx context.Context, commit repo.Hash) (moves, error) {
	args := []string{"diff", "--name-status", "-z", "--find-renames", "--diff-filter=AR", "--no-relative", string(commit)}
	if v.dir == "" {
		args = append(args, string(v.commit))
	}
	fields, err := v.run(ctx, append(args, "--")...)
	if err != nil {
		return moves{}, fmt.Errorf("cannot look for renamed files: %w", err)
	}
	found := moves{renamed: map[string]string{}}
	for len(fields) >= 2 {
		if strings.HasPrefix(fields[0], "R") && len(fields) >= 3 {
			found.renamed[fields[1]] = fields[2]
			fields = fields[1:]
		}
		found.added = append(found.added, fields[1])
		fields = fields[2:]
	}
	if v.dir != "" {
		untracked, err := v.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if err != nil {
			return moves{}, fmt.Errorf("cannot look for renamed files: %w", err)
		}
		found.added = append(found.added, untracked...)
	}
	// The board's own files quote the code.
	found.added = slices.DeleteFunc(found.added, func(path string) bool { return strings.HasPrefix(path, ".gitboard/") })
	return found, nil
}
