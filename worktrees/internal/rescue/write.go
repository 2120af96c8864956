package rescue

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/submodules"
	"kangentic/worktrees/internal/workdir"
)

const gitlinkMode = "160000"

// changes is how a tree differs from a commit.
type changes struct {
	// added are among written too.
	deleted, written, added []string
	// gitlinks are lines for `git update-index --index-info`.
	gitlinks []string
}

func changesBetween(ctx context.Context, dir workdir.Dir, from, to repo.Hash) (changes, error) {
	output, err := dir.Run(ctx,
		"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", string(from), string(to))
	if err != nil {
		return changes{}, err
	}
	var c changes
	for pair := range slices.Chunk(workdir.SplitZ(output), 2) {
		header := strings.Fields(pair[0]) // :old-mode new-mode old-hash new-hash status
		name := pair[1]
		oldMode := strings.TrimPrefix(header[0], ":")
		newMode := header[1]
		newHash := header[3]
		status := header[4]
		deletesGitlink := status == "D" && oldMode == gitlinkMode
		switch {
		case newMode == gitlinkMode || deletesGitlink:
			c.gitlinks = append(c.gitlinks, newMode+" "+newHash+"\t"+name)
		case status == "D":
			c.deleted = append(c.deleted, name)
		case status == "A":
			c.added = append(c.added, name)
			c.written = append(c.written, name)
		default:
			c.written = append(c.written, name)
		}
	}
	return c, nil
}

// writeChanges makes the files match tree. `git read-tree -u` would leave out those beyond a sparse checkout.
func (s Store) writeChanges(ctx context.Context, w Worktree, tip, tree repo.Hash) error {
	dir := workdir.At(s.Git, w.Path)
	c, err := changesBetween(ctx, dir, tip, tree)
	if err != nil {
		return err
	}
	if err := deleteFiles(w.Path, c.deleted); err != nil {
		return err
	}
	if err := s.writeFiles(ctx, w, tree, c.written); err != nil {
		return err
	}
	if err := trackIgnored(ctx, dir, c.added); err != nil {
		return err
	}
	if len(c.gitlinks) == 0 {
		return nil
	}
	if _, err := dir.RunOn(ctx, c.gitlinks, "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	submodules.Populate(ctx, dir, s.Notify)
	return nil
}

func (s Store) writeFiles(ctx context.Context, w Worktree, tree repo.Hash, names []string) error {
	if len(names) == 0 {
		return nil
	}
	index := newScratchIndex(s.Git, w)
	defer index.discard()
	if _, err := index.run(ctx, nil, "read-tree", string(tree)); err != nil {
		return err
	}
	_, err := index.run(ctx, names, "checkout-index", "--force", "-z", "--stdin")
	return err
}

// trackIgnored tells git again of the files that were added by force. The next removal would drop them as ignored.
func trackIgnored(ctx context.Context, dir workdir.Dir, added []string) error {
	forced, err := dir.IgnoredAmong(ctx, added)
	if err != nil || len(forced) == 0 {
		return err
	}
	_, err = dir.RunOn(ctx, forced, "--literal-pathspecs",
		"add", "--force", "--sparse", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// deleteFiles also deletes the folders that it leaves empty.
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
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if err := root.Remove(dir); err != nil {
				break // it holds other files
			}
		}
	}
	return nil
}
