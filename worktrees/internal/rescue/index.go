package rescue

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// scratchIndex runs git in a worktree without touching its index, or minding a lock on it.
type scratchIndex struct {
	git          *repo.Repo
	folder, file string
}

func newScratchIndex(git *repo.Repo, w Worktree) scratchIndex {
	index := scratchIndex{git: git, folder: w.Path, file: w.Admin.File("kangentic-index")}
	index.discard() // a killed process may have left one
	return index
}

func (s scratchIndex) discard() {
	_ = os.Remove(s.file)
	_ = os.Remove(s.file + ".lock")
}

// run hands git the names, if there are any, on its input.
func (s scratchIndex) run(ctx context.Context, names []string, args ...string) (string, error) {
	// Each of these settings could hide a file or refuse it.
	settings := []string{
		"-c", "core.safecrlf=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false",
		"-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
	}
	command := repo.Command{Dir: s.folder, Env: []string{"GIT_INDEX_FILE=" + s.file}, Args: append(settings, args...)}
	if names != nil {
		command.Stdin = workdir.JoinZ(names)
	}
	return s.git.Run(ctx, command)
}

// copyFrom starts from the real index, which knows what was added by force and what need not be read again.
func (s scratchIndex) copyFrom(ctx context.Context, admin gitadmin.Dir, head repo.Hash) error {
	info, err := os.Stat(admin.File("index"))
	if errors.Is(err, fs.ErrNotExist) {
		if head == "" {
			return nil
		}
		_, err := s.run(ctx, nil, "read-tree", string(head))
		return err
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(admin.File("index"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.file, data, 0o600); err != nil {
		return err
	}
	// Git distrusts a file that is as new as the index. A newer date would hide such an edit.
	return os.Chtimes(s.file, info.ModTime(), info.ModTime())
}

// clearSkipFlags clears the flags that tell git not to look at a file, where the file is there.
func (s scratchIndex) clearSkipFlags(ctx context.Context) error {
	list, err := s.run(ctx, nil, "ls-files", "-z", "-v")
	if err != nil {
		return err
	}
	var skipped []string
	for _, line := range workdir.SplitZ(list) {
		tag, name, _ := strings.Cut(line, " ")
		// S is skip-worktree, and lower case is assume-unchanged.
		if strings.ContainsAny(tag, "Ssh") && paths.Exists(filepath.Join(s.folder, name)) {
			skipped = append(skipped, name)
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := s.run(ctx, skipped, "update-index", flag, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// writeTree stores the index without the paths in leaveOut.
func (s scratchIndex) writeTree(ctx context.Context, leaveOut []string) (repo.Hash, error) {
	if len(leaveOut) > 0 {
		if _, err := s.run(ctx, leaveOut, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	tree, err := s.run(ctx, nil, "write-tree")
	return repo.Hash(tree), err
}
