package merge

import (
	"context"
	"maps"

	"kangentic/gitboard"
	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
)

// withBoardFiles returns the branch's tip, or a commit on top of it that puts back the base's change files and
// attachments which the branch has removed or edited. The branch itself does not move.
func (m Merger) withBoardFiles(ctx context.Context, in inputs) (repo.Hash, error) {
	tip := in.work.Tip
	files, err := m.spoiledBoardFiles(tip, in.base)
	if len(files) == 0 || err != nil {
		return tip, err
	}
	commit, err := m.Git.Commit(tip)
	if err != nil {
		return "", err
	}
	tree, err := m.Git.WriteTree(commit.Tree, files)
	if err != nil {
		return "", err
	}
	m.Notify.Warnf("%s removed or edited %s of %s, which the merge leaves as they were",
		in.work.Branch, gitboard.Count(len(files), "board file"), in.work.Base)
	return in.writer.Write(ctx, repo.Commit{Tree: tree, Parents: []repo.Hash{tip}}, message.Message{
		Summary:   "keep the board files that a branch removed or edited",
		BoardOnly: true,
	})
}

// spoiledBoardFiles returns the base's version of each of its board files that tip has changed.
// A branch may have begun at the upstream, and so have files that the local base has yet to get.
func (m Merger) spoiledBoardFiles(tip repo.Hash, base branches.Tips) (map[string]repo.Hash, error) {
	spoiled, localFork, err := m.changedSinceFork(tip, base.Local)
	if err != nil || base.Fetched == base.Local {
		return spoiled, err
	}
	ofUpstream, upstreamFork, err := m.changedSinceFork(tip, base.Fetched)
	if err != nil || localFork == "" || upstreamFork == "" {
		maps.Copy(ofUpstream, spoiled)
		return ofUpstream, err
	}

	// What the branch only took over from one of the two is not its doing.
	forks, err := m.Git.Compare(localFork, upstreamFork)
	if err != nil {
		return nil, err
	}
	if err := m.dropInherited(spoiled, forks.MergeBase, upstreamFork); err != nil {
		return nil, err
	}
	if err := m.dropInherited(ofUpstream, forks.MergeBase, localFork); err != nil {
		return nil, err
	}
	maps.Copy(spoiled, ofUpstream)
	return spoiled, nil
}

// changedSinceFork returns base's version of its board files that tip has changed since the two parted, and that commit.
func (m Merger) changedSinceFork(tip, base repo.Hash) (files map[string]repo.Hash, fork repo.Hash, err error) {
	files = map[string]repo.Hash{}
	if base == "" {
		return files, "", nil
	}
	divergence, err := m.Git.Compare(tip, base)
	if err != nil || divergence.MergeBase == "" {
		return files, "", err
	}
	changed, err := m.boardDiff(divergence.MergeBase, tip)
	if err != nil {
		return files, "", err
	}
	inBase, err := m.boardDiff(tip, base)
	for path := range changed {
		if inBase[path] != "" {
			files[path] = inBase[path]
		}
	}
	return files, divergence.MergeBase, err
}

// dropInherited takes out the files that changed between two commits.
func (m Merger) dropInherited(files map[string]repo.Hash, before, after repo.Hash) error {
	inherited, err := m.boardDiff(before, after)
	for path := range inherited {
		delete(files, path)
	}
	return err
}

// boardDiff returns the change files, attachments and attributes that differ between two commits, each with its
// content in the second: none if it is gone there.
func (m Merger) boardDiff(before, after repo.Hash) (map[string]repo.Hash, error) {
	board := m.Git.Home().Board()
	files := map[string]repo.Hash{}
	for _, folder := range []string{board.ChangesDir(), board.AttachmentsDir()} {
		was, err := m.folderIn(before, folder)
		if err != nil {
			return nil, err
		}
		is, err := m.folderIn(after, folder)
		if err != nil {
			return nil, err
		}
		changed, err := m.Git.DiffTrees(was, is)
		if err != nil {
			return nil, err
		}
		for name, blob := range changed {
			files[folder+"/"+name] = blob
		}
	}
	was, err := m.Git.Lookup(before, board.AttributesFile())
	if err != nil {
		return nil, err
	}
	is, err := m.Git.Lookup(after, board.AttributesFile())
	if was != is {
		files[board.AttributesFile()] = is.Hash
	}
	return files, err
}

// folderIn is empty if the commit has no such folder.
func (m Merger) folderIn(commit repo.Hash, folder string) (repo.Hash, error) {
	entry, err := m.Git.Lookup(commit, folder)
	if !entry.IsTree() {
		return "", err
	}
	return entry.Hash, err
}
