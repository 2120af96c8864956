package worktrees

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// retirement says what becomes of a rescue once the new worktree is ready. The zero value leaves it alone.
type retirement struct {
	commit repo.Hash
	// shelve is set when the commit holds more than the worktree got back.
	shelve bool
}

// restore brings the rescued files back, uncommitted, into a worktree at tip.
func (j *job) restore(ctx context.Context, admin adminDir, tip repo.Hash, fresh bool) (retirement, error) {
	hash, err := j.git.Resolve(j.rescueRef())
	if err != nil || hash == "" {
		return retirement{}, err
	}
	if fresh {
		j.notify("starting over without the task's uncommitted files; %s", howToRecover(j.shelfRef(hash)))
		return retirement{commit: hash, shelve: true}, nil
	}
	saved, err := j.git.Commit(hash)
	if err != nil {
		return retirement{}, err
	}
	tree, err := j.rebaseRescue(ctx, hash, saved, tip)
	if err != nil {
		return retirement{}, err
	}
	if tree == "" {
		j.notify("the task's uncommitted files conflict with its branch and were not restored; %s", howToRecover(j.rescueRef()))
		return retirement{}, nil
	}
	if err := j.writeChanges(ctx, admin, tip, tree); err != nil {
		return retirement{}, fmt.Errorf("restore the files in %s: %w", j.rescueRef(), err)
	}
	j.notify("restored the task's uncommitted files")
	stray, err := j.countStray(ctx, "", saved.Parents...)
	if stray > 0 {
		j.notify("the old worktree also had %s on no branch; see `git log %s`", commits(stray), j.shelfRef(hash))
	}
	return retirement{commit: hash, shelve: stray > 0}, err
}

// rebaseRescue returns the tree of tip with the rescued changes, or "" if they conflict.
func (j *job) rebaseRescue(ctx context.Context, hash repo.Hash, saved repo.Commit, tip repo.Hash) (repo.Hash, error) {
	if len(saved.Parents) == 0 {
		return "", nil
	}
	head := saved.Parents[0]
	if d, err := j.git.Compare(head, tip); err != nil || d.Behind == 0 {
		return saved.Tree, err // the branch has nothing that the old worktree lacked
	}
	now, err := j.git.Commit(tip)
	if err != nil {
		return "", err
	}
	// Git 2.39 cannot be told the merge base, so give tip's files the rescue's parent.
	ours, err := j.commitTree(now.Tree, "Branch", head)
	if err != nil {
		return "", err
	}
	tree, err := j.in(ctx, j.folder(), "merge-tree", "--write-tree", "--no-messages", string(ours), string(hash))
	if repo.ExitCode(err) == 1 {
		return "", nil
	}
	return repo.Hash(tree), err
}

// changes is how a tree differs from a commit.
type changes struct {
	deleted, written, added []string
	// gitlinks are lines for `git update-index --index-info`.
	gitlinks []string
}

func (j *job) diff(ctx context.Context, from, to repo.Hash) (changes, error) {
	var c changes
	output, err := j.in(ctx, j.folder(), "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", string(from), string(to))
	if err != nil {
		return c, err
	}
	for pair := range slices.Chunk(fields(output), 2) {
		header := strings.Fields(pair[0])
		name := pair[1] // :old-mode new-mode old-hash new-hash status
		status := header[4]
		switch {
		case header[1] == gitlinkMode, status == "D" && header[0] == ":"+gitlinkMode:
			c.gitlinks = append(c.gitlinks, header[1]+" "+header[3]+"\t"+name)
		case status == "D":
			c.deleted = append(c.deleted, name)
		case status == "A":
			c.added = append(c.added, name)
			fallthrough
		default:
			c.written = append(c.written, name)
		}
	}
	return c, nil
}

// writeChanges makes the files match tree. `git read-tree -u` would leave out those beyond a sparse checkout.
func (j *job) writeChanges(ctx context.Context, admin adminDir, tip, tree repo.Hash) error {
	c, err := j.diff(ctx, tip, tree)
	if err != nil {
		return err
	}
	if err := deleteFiles(j.folder(), c.deleted); err != nil {
		return err
	}
	if c.written != nil {
		index := j.newScratchIndex(admin)
		defer index.discard()
		if _, err := index.run(ctx, nil, "read-tree", string(tree)); err != nil {
			return err
		}
		if _, err := index.run(ctx, c.written, "checkout-index", "--force", "-z", "--stdin"); err != nil {
			return err
		}
	}
	// A file that was added by force would be dropped as ignored at the next removal.
	forced, err := j.ignoredAmong(ctx, c.added)
	if err == nil && len(forced) > 0 {
		_, err = j.git.Run(ctx, repo.Command{Dir: j.folder(), Stdin: nulTerminated(forced), Args: []string{
			"--literal-pathspecs", "add", "--force", "--sparse", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul",
		}})
	}
	if err != nil || c.gitlinks == nil {
		return err
	}
	_, err = j.git.Run(ctx, repo.Command{Dir: j.folder(), Stdin: nulTerminated(c.gitlinks), Args: []string{"update-index", "-z", "--index-info"}})
	if err == nil {
		j.populateSubmodules(ctx)
	}
	return err
}

func deleteFiles(folder string, names []string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

func (j *job) retire(ctx context.Context, r retirement) error {
	if r.commit == "" {
		return nil
	}
	if r.shelve {
		if err := j.shelve(ctx, r.commit); err != nil {
			return err
		}
	}
	return j.git.UpdateRef(ctx, j.rescueRef(), "", r.commit, "restored")
}

func (j *job) unretire(ctx context.Context, r retirement) error {
	if r.commit == "" {
		return nil
	}
	if err := j.git.UpdateRef(ctx, j.rescueRef(), r.commit, "", "undo a start"); err != nil || !r.shelve {
		return err
	}
	return j.git.UpdateRef(ctx, j.shelfRef(r.commit), "", r.commit, "undo a start")
}
