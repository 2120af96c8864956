package changes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// MaxUntrackedBytes keeps a data set or a core dump in a worktree from being copied into git's objects.
const MaxUntrackedBytes = 64 << 20

// checkout is a task's folder at one moment.
type checkout struct {
	path, gitDir string
	head         repo.Hash
	branch       schema.Branch
	// files has the uncommitted files by path.
	files map[string]uncommitted
	gaps  []DiffGap
}

// uncommitted is a file that differs from the checkout's last commit.
type uncommitted struct {
	// status is git's two letters: one for the index, and one for the file on disk.
	status string
	// These change when the file is edited again.
	size, modified int64
	mode           fs.FileMode
}

func (c *checkout) isDirty() bool { return c != nil && len(c.files) > 0 }

func (c *checkout) has(path string) bool { return c != nil && c.files[path].status != "" }

func (s *Service) inspect(ctx context.Context, path string) (*checkout, error) {
	git, err := repo.Open(path)
	if err != nil {
		return nil, err
	}
	defer git.Close()
	c := &checkout{path: path, gitDir: git.GitDir, files: map[string]uncommitted{}}
	c.head, err = git.Resolve(repo.Head)
	if err != nil {
		return nil, err
	}
	c.branch, err = git.CurrentBranch()
	if err != nil {
		return nil, err
	}
	// Without optional locks, looking cannot get in the way of the agent's own git.
	args := []string{
		"--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty",
	}
	status, err := s.Repo.Run(ctx, repo.Command{Dir: path, Args: args, Unattended: true})
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) > len("XY ") {
			c.add(entry[len("XY "):], entry[:len("XY")])
		}
	}
	return c, nil
}

func (c *checkout) add(name, status string) {
	if strings.HasPrefix(name, schema.ChangesDir+"/") || strings.HasPrefix(name, schema.AttachmentsDir+"/") {
		return
	}
	file := uncommitted{status: status}
	path := filepath.Join(c.path, name)
	if info, err := os.Lstat(path); err == nil {
		if cause := whyLeftOut(path, info, status == "??"); cause != "" {
			c.gaps = append(c.gaps, DiffGap{Cause: cause, Path: name})
			return
		}
		file.size = info.Size()
		file.modified = info.ModTime().UnixNano()
		file.mode = info.Mode()
	}
	c.files[name] = file
}

func whyLeftOut(path string, info fs.FileInfo, isUntracked bool) GapCause {
	switch {
	case isUntracked && info.IsDir():
		return GapRepository
	case isUntracked && info.Size() > MaxUntrackedBytes:
		return GapTooLarge
	case info.IsDir() || info.Mode()&fs.ModeSymlink != 0:
		return ""
	case !info.Mode().IsRegular():
		return GapUnreadable
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) {
		return GapUnreadable
	}
	_ = file.Close() // it was only opened, and a nil file takes this too
	return ""
}

// snapshot stores a checkout's files as a tree. It works on a copy of the index, which knows the unchanged ones.
func (s *Service) snapshot(ctx context.Context, c *checkout) (repo.Hash, error) {
	index, err := s.newScratchIndex(c.path)
	if err != nil {
		return "", err
	}
	defer index.discard()
	if err := index.copyFrom(filepath.Join(c.gitDir, "index")); err != nil {
		return "", err
	}
	var gone, edited []string
	for name, file := range c.files {
		switch {
		case file.status == " D":
			gone = append(gone, name)
		case file.status[1] != ' ':
			edited = append(edited, name)
		}
	}
	if err := index.update(ctx, gone, "--force-remove"); err != nil {
		return "", err
	}
	if err := index.update(ctx, edited, "--add", "--remove", "--replace"); err != nil {
		return "", err
	}
	tree, err := index.run(ctx, nil, "write-tree", "--missing-ok")
	return repo.Hash(tree), err
}
