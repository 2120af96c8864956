package survey

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
)

// trial is a merge that is only tried.
type trial struct {
	into, tip repo.Hash

	// tryMerges fills these in.
	clean     bool
	tree      repo.Hash
	conflicts []string
}

// tryMerges makes all the merges in one run of git. What git writes for them is thrown away.
func tryMerges(ctx context.Context, git *repo.Repo, trials []*trial) error {
	if len(trials) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "kangentic-merges-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the system clears its temporary folder too
	if err := borrowObjects(scratch, git); err != nil {
		return err
	}
	var input []byte
	for _, t := range trials {
		input = fmt.Appendf(input, "%s %s\n", t.into, t.tip)
	}
	output, err := git.Run(ctx, repo.Command{
		Args:       []string{"merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"},
		Stdin:      input,
		Env:        []string{"GIT_OBJECT_DIRECTORY=" + scratch},
		Unattended: true,
	})
	if err != nil {
		return err
	}
	// Each result is 1 or 0 for clean or not, the tree, the files that conflict, and an empty field.
	results := strings.Split(output, "\x00\x00")
	if len(results) < len(trials) {
		return errors.New("git merge-tree left a merge out")
	}
	for i, t := range trials {
		fields := strings.Split(results[i], "\x00")
		t.clean = fields[0] == "1"
		t.tree = repo.Hash(fields[1])
		t.conflicts = fields[2:]
	}
	return nil
}

// borrowObjects makes a folder an object store that reads through to the repository's.
func borrowObjects(folder string, git *repo.Repo) error {
	objects := filepath.ToSlash(filepath.Join(git.CommonDir, "objects"))
	return private.Write(filepath.Join(folder, "info", "alternates"), []byte(objects+"\n"))
}

// WithLanded returns a commit with the files of base, which also has since for a parent. A merge into it takes only
// the work after since, where a merge into base would bring the squashed work again and conflict with it.
// With no since, it is base.
func WithLanded(git *repo.Repo, base, since repo.Hash) (repo.Hash, error) {
	if since == "" {
		return base, nil
	}
	original, err := git.Commit(base)
	if err != nil {
		return "", err
	}
	standIn := repo.Commit{Tree: original.Tree, Parents: []repo.Hash{base, since}}
	return git.WriteCommit(standIn, "kangentic <kangentic@localhost>", "Stand in for the base in a merge")
}
