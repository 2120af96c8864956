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

// merged is the outcome of a merge that touched no checkout.
type merged struct {
	tree  repo.Hash
	clean bool
	// conflicts may be empty even if the merge is not clean.
	conflicts []string
}

// merge takes a conflict in board files alone for none, since keepBoardFiles gives those the base's content.
func (l *Lander) merge(ctx context.Context, into, tip repo.Hash) (merged, error) {
	output, err := l.Git.Git(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(into), string(tip))
	fields := workdir.SplitZ(output) // the tree, then the files that conflict
	if err != nil && (repo.ExitCode(err) != 1 || len(fields) == 0) {
		return merged{}, err
	}
	l.Git.Close() // a partial clone may have fetched a pack
	conflicts := slices.DeleteFunc(slices.Clone(fields[1:]), l.isBoardFile)
	onlyBoardFiles := len(fields) > 1 && len(conflicts) == 0
	return merged{tree: repo.Hash(fields[0]), clean: err == nil || onlyBoardFiles, conflicts: conflicts}, nil
}

// replay makes in one tree the change that leads from a second to a third. Git 2.39 takes a merge's base only from
// the history, so the three get one of their own.
func (l *Lander) replay(ctx context.Context, onto, from, to repo.Hash) (merged, error) {
	if onto == from {
		return merged{tree: to, clean: true}, nil
	}
	root, err := l.standIn(from)
	if err != nil {
		return merged{}, err
	}
	ours, err := l.standIn(onto, root)
	if err != nil {
		return merged{}, err
	}
	theirs, err := l.standIn(to, root)
	if err != nil {
		return merged{}, err
	}
	return l.merge(ctx, ours, theirs)
}

// replayCommits is replay for the change between two commits.
func (l *Lander) replayCommits(ctx context.Context, ontoTree, from, to repo.Hash) (merged, error) {
	fromTree, err := l.treeOf(from)
	if err != nil {
		return merged{}, err
	}
	toTree, err := l.treeOf(to)
	if err != nil {
		return merged{}, err
	}
	return l.replay(ctx, ontoTree, fromTree, toTree)
}

// standIn wraps a tree for a call that takes only commits. No ref ever leads to it.
func (l *Lander) standIn(tree repo.Hash, parents ...repo.Hash) (repo.Hash, error) {
	return l.Git.WriteCommit(repo.Commit{Tree: tree, Parents: parents}, "kangentic <kangentic@localhost>", "Stand in for a tree")
}

func (l *Lander) treeOf(commit repo.Hash) (repo.Hash, error) {
	read, err := l.Git.Commit(commit)
	return read.Tree, err
}

// keepBoardFiles returns a tree with the base's change files and attachments as the base has them.
func (l *Lander) keepBoardFiles(base, tree repo.Hash) (repo.Hash, error) {
	later, err := l.standIn(tree)
	if err != nil {
		return "", err
	}
	spoiled, err := merge.Spoiled(l.Git, base, later)
	if len(spoiled) == 0 || err != nil {
		return tree, err
	}
	return l.Git.WriteTree(tree, spoiled)
}

func (l *Lander) boardPaths() []string {
	board := l.Git.Home().Board()
	return []string{board.ChangesDir(), board.AttachmentsDir(), board.AttributesFile()}
}

func (l *Lander) isBoardFile(name string) bool {
	return slices.ContainsFunc(l.boardPaths(), func(board string) bool {
		return name == board || strings.HasPrefix(name, board+"/")
	})
}

// sameCode reports whether two trees differ at most in board files. A definition or a script counts as code.
func (l *Lander) sameCode(one, other repo.Hash) (bool, error) {
	ours, err := l.codeIn(one)
	if err != nil {
		return false, err
	}
	theirs, err := l.codeIn(other)
	return err == nil && maps.Equal(ours, theirs), err
}

// codeIn lists the top of a tree, with the board's folder opened and the board files left out.
func (l *Lander) codeIn(tree repo.Hash) (map[string]repo.Entry, error) {
	top, err := l.Git.Tree(tree)
	if err != nil || !top[home.BoardsDir].IsTree() {
		return top, err
	}
	inside, err := l.Git.Tree(top[home.BoardsDir].Hash)
	if err != nil {
		return nil, err
	}
	code := maps.Clone(top)
	delete(code, home.BoardsDir)
	for name, entry := range inside {
		if name := path.Join(home.BoardsDir, name); !l.isBoardFile(name) {
			code[name] = entry
		}
	}
	return code, nil
}

// differences lists the files that differ between two trees or commits. filter is git's --diff-filter.
func (l *Lander) differences(ctx context.Context, before, after repo.Hash, filter string) ([]string, error) {
	names, err := l.Git.Git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter="+filter,
		string(before), string(after))
	return workdir.SplitZ(names), err
}

// These are filters for differences.
const (
	anyChange = "ADMT"
	onlyAdded = "A"
)
