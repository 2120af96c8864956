package update

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/workdir"
)

// mergedTree is a merge that no ref and no checkout has.
type mergedTree struct {
	tree      repo.Hash
	clean     bool
	conflicts []string
	// restored lists the board's files that were put back as the base has them.
	restored []string
}

func tryMerge(ctx context.Context, git *repo.Repo, ours, theirs repo.Hash) (mergedTree, error) {
	output, err := git.Git(ctx,
		"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(ours), string(theirs))
	fields := workdir.SplitZ(output) // the tree, then the files that conflict
	if err != nil && (repo.ExitCode(err) != 1 || len(fields) == 0) {
		return mergedTree{}, err
	}
	return mergedTree{tree: repo.Hash(fields[0]), clean: err == nil, conflicts: fields[1:]}, nil
}

// mergeTrees is tryMerge that leaves the base's board files as they are, and so has no conflict in them.
func (j *job) mergeTrees(ctx context.Context, ours, theirs repo.Hash) (mergedTree, error) {
	merged, err := tryMerge(ctx, j.Git, ours, theirs)
	if err != nil {
		return merged, err
	}
	inCode := slices.DeleteFunc(slices.Clone(merged.conflicts), j.isBoardFile)
	onlyInBoard := len(merged.conflicts) > 0 && len(inCode) == 0
	if !merged.clean && !onlyInBoard {
		return mergedTree{conflicts: inCode}, nil
	}
	files, err := j.spoiledIn(merged.tree)
	if err != nil {
		return merged, err
	}
	for _, path := range merged.conflicts {
		entry, err := j.Git.Lookup(j.onto, path)
		if err != nil {
			return merged, err
		}
		files[path] = entry.Hash
	}
	kept := mergedTree{tree: merged.tree, clean: true, restored: sortedPaths(files)}
	if len(files) > 0 {
		kept.tree, err = j.Git.WriteTree(merged.tree, files)
	}
	return kept, err
}

func (j *job) boardFolders() []string {
	board := j.Git.Home().Board()
	return []string{board.ChangesDir(), board.AttachmentsDir()}
}

func (j *job) isBoardFile(path string) bool {
	inFolder := func(folder string) bool { return strings.HasPrefix(path, folder+"/") }
	return slices.ContainsFunc(j.boardFolders(), inFolder) || path == j.Git.Home().Board().AttributesFile()
}

// spoiledIn returns the base's version of each of its board files that a tree lacks, or has otherwise.
func (j *job) spoiledIn(tree repo.Hash) (map[string]repo.Hash, error) {
	base, err := j.Git.Commit(j.onto)
	if err != nil {
		return nil, err
	}
	differing, err := j.Git.DiffTrees(tree, base.Tree)
	if err != nil {
		return nil, err
	}
	files := map[string]repo.Hash{}
	for path, blob := range differing {
		if blob != "" && j.isBoardFile(path) {
			files[path] = blob
		}
	}
	return files, nil
}

// restoreBoardFiles is for a branch that has all of the base. It returns its tip, or a commit on top of that which puts
// back the board files that the branch has removed or edited.
func (j *job) restoreBoardFiles(ctx context.Context) (repo.Hash, error) {
	tip, err := j.Git.Commit(j.work.Tip)
	if err != nil {
		return "", err
	}
	files, err := j.spoiledIn(tip.Tree)
	if err != nil || len(files) == 0 {
		return j.work.Tip, err
	}
	tree, err := j.Git.WriteTree(tip.Tree, files)
	if err != nil {
		return "", err
	}
	j.mentionRestored(sortedPaths(files))
	text := message.Message{Summary: "keep the board files that a branch removed or edited", BoardOnly: true}
	return j.Writer.Write(ctx, repo.Commit{Tree: tree, Parents: []repo.Hash{j.work.Tip}}, text)
}

func (j *job) mentionRestored(paths []string) {
	if len(paths) > 0 {
		j.Notify.Warnf("%s removed or edited %s of %s, which the update puts back",
			j.work.Branch, gitboard.Count(len(paths), "board file"), j.work.Base)
	}
}
