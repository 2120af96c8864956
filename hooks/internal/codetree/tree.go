// Package codetree lists the code in a checkout or a commit: every file that git does not ignore, without change files
// and attachments. It writes no git object, and leaves the checkout's index alone.
package codetree

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Tree gives the mode and the hash of each file, by its path with forward slashes.
type Tree map[string]string

// ID is the same for two trees only if they are equal.
type ID string

// ID names the tree.
func (t Tree) ID() ID {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		text.WriteString(t[name] + " " + name + "\x00")
	}
	return ID(schema.DigestOf(text.String()))
}

// Differences returns the paths at which two trees differ, in order.
func (t Tree) Differences(other Tree) []string {
	var names []string
	for name, content := range t {
		if other[name] != content {
			names = append(names, name)
		}
	}
	for name := range other {
		if t[name] == "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// OfCommit lists the code of a commit.
func OfCommit(ctx context.Context, git *repo.Repo, commit repo.Hash) (Tree, error) {
	tree, err := listCommit(ctx, git, "", string(commit))
	if err != nil {
		return nil, fmt.Errorf("list the files of commit %s: %w", commit, err)
	}
	return tree, nil
}

func listCommit(ctx context.Context, git *repo.Repo, dir, commit string) (Tree, error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit}
	list, err := git.Run(ctx, repo.Command{Dir: dir, Args: args})
	if err != nil {
		return nil, err
	}
	const hashField = 2
	return parse(list, hashField), nil
}

// parse reads the lines of ls-tree or `ls-files --stage`, which have the mode first and the path after a tab.
func parse(list string, hashField int) Tree {
	lines := splitZ(list)
	tree := make(Tree, len(lines))
	for _, line := range lines {
		facts, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(facts)
		if len(fields) > hashField && !isBoardFile(name) {
			tree[name] = fields[0] + " " + fields[hashField]
		}
	}
	return tree
}

func isBoardFile(name string) bool {
	var board home.Board
	return strings.HasPrefix(name, board.ChangesDir()+"/") ||
		strings.HasPrefix(name, board.AttachmentsDir()+"/") ||
		name == board.AttributesFile()
}

func splitZ(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// IsSubmodule reports whether a path is that of a submodule.
func (t Tree) IsSubmodule(name string) bool { return strings.HasPrefix(t[name], "160000") }
