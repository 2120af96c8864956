package worktrees

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// snapshot is a worktree's state as git objects.
type snapshot struct {
	// head is empty on a branch with no commit.
	head, headTree repo.Hash
	// tree has every file that is not ignored or copied, as it is on disk.
	tree repo.Hash
	// extra are commits with work that is in neither: staged versions and autostashes.
	extra []repo.Hash
}

// scratchIndex runs git in a worktree without touching its index, or minding a lock on it.
type scratchIndex struct {
	git          *repo.Repo
	folder, file string
}

func (j *job) newScratchIndex(admin adminDir) scratchIndex {
	s := scratchIndex{git: j.git, folder: j.folder(), file: admin.file("kangentic-index")}
	s.discard()
	return s
}

func (s scratchIndex) discard() {
	_ = os.Remove(s.file)
	_ = os.Remove(s.file + ".lock") // they exist only after a kill
}

func (s scratchIndex) run(ctx context.Context, paths []string, args ...string) (string, error) {
	c := repo.Command{
		Dir: s.folder,
		Env: []string{"GIT_INDEX_FILE=" + s.file},
		// Each of these settings could hide a file or refuse it.
		Args: append([]string{
			"-c", "core.safecrlf=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false",
			"-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
		}, args...),
	}
	if paths != nil {
		c.Stdin = nulTerminated(paths)
	}
	return s.git.Run(ctx, c)
}

// seed starts from the real index, which knows what was added by force and what need not be read again.
func (s scratchIndex) seed(ctx context.Context, admin adminDir, head repo.Hash) error {
	info, err := os.Stat(admin.file("index"))
	if errors.Is(err, fs.ErrNotExist) && head != "" {
		_, err = s.run(ctx, nil, "read-tree", string(head))
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := os.ReadFile(admin.file("index"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.file, data, 0o600); err != nil {
		return err
	}
	// Git distrusts a file that is as new as the index. A newer date would hide such an edit.
	return os.Chtimes(s.file, info.ModTime(), info.ModTime())
}

// reveal clears the flags that tell git not to look at a file, where the file is there.
func (s scratchIndex) reveal(ctx context.Context) error {
	list, err := s.run(ctx, nil, "ls-files", "-z", "-v")
	if err != nil {
		return err
	}
	var hidden []string
	for _, line := range fields(list) {
		// S is skip-worktree, and lower case is assume-unchanged.
		if tag, name, _ := strings.Cut(line, " "); strings.ContainsAny(tag, "Ssh") && exists(filepath.Join(s.folder, name)) {
			hidden = append(hidden, name)
		}
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if err == nil && hidden != nil {
			_, err = s.run(ctx, hidden, "update-index", flag, "-z", "--stdin")
		}
	}
	return err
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

func (j *job) takeSnapshot(ctx context.Context, admin adminDir) (snapshot, error) {
	s, err := j.readHead(ctx, admin)
	if err != nil {
		return s, err
	}
	// A copied file that someone has since committed is a file like any other.
	secrets := slices.DeleteFunc(slices.Collect(maps.Keys(j.rec.Copied)), func(name string) bool {
		entry, _ := j.git.Lookup(s.head, name)
		return entry.Hash != ""
	})
	index := j.newScratchIndex(admin)
	defer index.discard()
	if err := index.seed(ctx, admin, s.head); err != nil {
		return s, fmt.Errorf("read the worktree's index: %w", err)
	}
	staged, _ := index.writeTree(ctx, secrets) // fails during a conflict, whose sides are in commits anyway
	if err := index.reveal(ctx); err != nil {
		return s, err
	}
	if _, err := index.run(ctx, nil, "add", "--all"); err != nil {
		return s, err
	}
	if s.tree, err = index.writeTree(ctx, secrets); err != nil {
		return s, err
	}
	return s, j.addStaged(&s, staged)
}

// readHead fills in what the adminDir alone knows.
func (j *job) readHead(ctx context.Context, admin adminDir) (s snapshot, err error) {
	for _, name := range []string{"HEAD", "MERGE_AUTOSTASH"} {
		hash, err := j.in(ctx, string(admin), "--git-dir=.", "rev-parse", "--quiet", "--verify", name+"^{commit}")
		switch {
		case repo.ExitCode(err) == 1:
		case err != nil:
			return s, err
		case name == "HEAD":
			s.head = repo.Hash(hash)
		default:
			s.extra = append(s.extra, repo.Hash(hash))
		}
	}
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash"} {
		if hash := readLine(admin.file(name)); hash != "" {
			s.extra = append(s.extra, repo.Hash(hash))
		}
	}
	if s.head == "" {
		return s, nil
	}
	commit, err := j.git.Commit(s.head)
	s.headTree = commit.Tree
	return s, err
}

// addStaged keeps the index too, if it has a version of a file that is neither committed nor on disk.
func (j *job) addStaged(s *snapshot, staged repo.Hash) error {
	if staged == "" {
		return nil
	}
	added, err := j.git.DiffTrees(s.headTree, staged)
	if err != nil {
		return err
	}
	changedSince, err := j.git.DiffTrees(staged, s.tree)
	if err != nil {
		return err
	}
	for name, blob := range added {
		if _, changed := changedSince[name]; changed && blob != "" {
			commit, err := j.commitTree(staged, "Staged files", s.head)
			s.extra = append(s.extra, commit)
			return err
		}
	}
	return nil
}
