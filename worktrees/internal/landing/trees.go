package landing

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/merge"
	"kangentic/worktrees/internal/workdir"
)

// objects works on commits and trees. It touches no ref and no checkout.
type objects struct{ Git *repo.Repo }

// holds is false if this clone lacks either commit.
func (o objects) holds(tip, commit repo.Hash) bool { return Holds(o.Git, tip, commit) }

// merged is the outcome of a merge that touched no checkout.
type merged struct {
	tree  repo.Hash
	clean bool
	// conflicts may be empty even if the merge is not clean.
	conflicts []string
}

// merge takes a conflict in board files alone for none, since keepBoardFiles gives those the base's content.
func (o objects) merge(ctx context.Context, into, tip repo.Hash) (merged, error) {
	output, err := o.Git.Git(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(into), string(tip))
	fields := workdir.SplitZ(output) // the tree, then the files that conflict
	if err != nil && (repo.ExitCode(err) != 1 || len(fields) == 0) {
		return merged{}, err
	}
	repo.Refresh(o.Git) // a partial clone may have fetched a pack
	conflicts := slices.DeleteFunc(slices.Clone(fields[1:]), o.isBoardFile)
	onlyBoardFiles := len(fields) > 1 && len(conflicts) == 0
	return merged{tree: repo.Hash(fields[0]), clean: err == nil || onlyBoardFiles, conflicts: conflicts}, nil
}

// replay makes in one tree the change that leads from a second to a third. Git 2.39 takes a merge's base only from
// the history, so the three get one of their own.
func (o objects) replay(ctx context.Context, onto, from, to repo.Hash) (merged, error) {
	if onto == from {
		return merged{tree: to, clean: true}, nil
	}
	root, err := o.standIn(from)
	if err != nil {
		return merged{}, err
	}
	ours, err := o.standIn(onto, root)
	if err != nil {
		return merged{}, err
	}
	theirs, err := o.standIn(to, root)
	if err != nil {
		return merged{}, err
	}
	return o.merge(ctx, ours, theirs)
}

// replayCommits is replay for the change between two commits.
func (o objects) replayCommits(ctx context.Context, ontoTree, from, to repo.Hash) (merged, error) {
	fromTree, err := o.treeOf(from)
	if err != nil {
		return merged{}, err
	}
	toTree, err := o.treeOf(to)
	if err != nil {
		return merged{}, err
	}
	return o.replay(ctx, ontoTree, fromTree, toTree)
}

// standIn wraps a tree for a call that takes only commits. No ref ever leads to it.
func (o objects) standIn(tree repo.Hash, parents ...repo.Hash) (repo.Hash, error) {
	return o.Git.WriteCommit(repo.Commit{Tree: tree, Parents: parents}, "kangentic <kangentic@localhost>", "Stand in for a tree")
}

func (o objects) treeOf(commit repo.Hash) (repo.Hash, error) {
	read, err := o.Git.Commit(commit)
	return read.Tree, err
}

// keepBoardFiles returns a tree with the base's change files and attachments as the base has them.
func (o objects) keepBoardFiles(base, tree repo.Hash) (repo.Hash, error) {
	later, err := o.standIn(tree)
	if err != nil {
		return "", err
	}
	spoiled, err := merge.Spoiled(o.Git, base, later)
	if len(spoiled) == 0 || err != nil {
		return tree, err
	}
	return o.Git.WriteTree(tree, spoiled)
}

func (o objects) boardPaths() []string {
	board := o.Git.Home().Board()
	return []string{board.ChangesDir(), board.AttachmentsDir(), board.AttributesFile()}
}

func (o objects) isBoardFile(name string) bool {
	return slices.ContainsFunc(o.boardPaths(), func(board string) bool {
		return name == board || strings.HasPrefix(name, board+"/")
	})
}

// sameCode reports whether two trees differ at most in board files. A definition or a script counts as code.
func (o objects) sameCode(one, other repo.Hash) (bool, error) {
	ours, err := o.codeIn(one)
	if err != nil {
		return false, err
	}
	theirs, err := o.codeIn(other)
	return err == nil && maps.Equal(ours, theirs), err
}

// codeIn lists the top of a tree, with the board's folder opened and the board files left out.
func (o objects) codeIn(tree repo.Hash) (map[string]repo.Entry, error) {
	top, err := o.Git.Tree(tree)
	if err != nil || !top[home.BoardsDir].IsTree() {
		return top, err
	}
	inside, err := o.Git.Tree(top[home.BoardsDir].Hash)
	if err != nil {
		return nil, err
	}
	code := maps.Clone(top)
	delete(code, home.BoardsDir)
	for name, entry := range inside {
		if name := path.Join(home.BoardsDir, name); !o.isBoardFile(name) {
			code[name] = entry
		}
	}
	return code, nil
}

// differences lists the files that differ between two trees or commits. filter is git's --diff-filter.
func (o objects) differences(ctx context.Context, before, after repo.Hash, filter string) ([]string, error) {
	names, err := o.Git.Git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter="+filter,
		string(before), string(after))
	return workdir.SplitZ(names), err
}

// These are filters for differences.
const (
	anyChange = "ADMT"
	onlyAdded = "A"
)
