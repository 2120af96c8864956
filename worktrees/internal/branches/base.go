package branches

import (
	"cmp"
	"maps"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Tips are where a branch stands here, and where its upstream stood when last fetched. Either may be empty.
type Tips struct {
	Local, Fetched repo.Hash
}

// TipsOf does not use the network.
func TipsOf(git *repo.Repo, branch schema.Branch) (Tips, error) {
	if !branch.Valid() {
		return Tips{}, nil
	}
	local, err := git.Resolve(repo.BranchRef(branch))
	if err != nil {
		return Tips{}, err
	}
	fetched, err := git.Resolve(Upstream(git, branch).Fetched)
	if err != nil {
		return Tips{}, err
	}
	return Tips{Local: local, Fetched: fetched}, nil
}

// Any returns the local tip, or else the fetched one. It is empty for a branch that this clone does not know.
func (t Tips) Any() repo.Hash { return cmp.Or(t.Local, t.Fetched) }

// Newer picks the fetched tip of a base, unless the local one has code that it lacks, such as a task that was merged
// but not pushed.
func (t Tips) Newer(git *repo.Repo) (tip repo.Hash, diverged bool, err error) {
	if t.Local == "" || t.Fetched == "" {
		return t.Any(), false, nil
	}
	d, err := git.Compare(t.Local, t.Fetched)
	if err != nil {
		return "", false, err
	}
	switch {
	case d.Ahead == 0:
		return t.Fetched, false, nil
	case d.Behind == 0:
		return t.Local, false, nil
	case d.MergeBase == "":
		return t.Fetched, true, nil
	}
	local, err := changeBetween(git, d.MergeBase, t.Local)
	if err != nil {
		return "", false, err
	}
	if local == codeChanged {
		return t.Local, true, nil
	}
	return t.Fetched, true, nil
}

// BaseTip is the commit that a new branch would start from, as last fetched. It is empty if there is no such base.
func BaseTip(git *repo.Repo, base schema.Branch) (repo.Hash, error) {
	tips, err := TipsOf(git, base)
	if err != nil {
		return "", err
	}
	tip, _, err := tips.Newer(git)
	return tip, err
}

// Behind counts the commits of the base, as last fetched, that the branch lacks.
func Behind(git *repo.Repo, branch, base schema.Branch) (int, error) {
	tip, err := Tip(git, branch)
	if err != nil || tip == "" {
		return 0, err
	}
	baseTip, err := BaseTip(git, base)
	if err != nil || baseTip == "" {
		return 0, err
	}
	d, err := git.Compare(tip, baseTip)
	if err != nil {
		return 0, err
	}
	if d.Behind == 0 || d.MergeBase == "" {
		return d.Behind, nil
	}
	lacking, err := changeBetween(git, d.MergeBase, baseTip)
	if err != nil {
		return 0, err
	}
	if lacking == onlyBoardChanged {
		// Every sync adds a commit to the base, and the branch needs none of them.
		return 0, nil
	}
	return d.Behind, nil
}

// OnlyBoardDiffers reports whether two commits differ, but only in the board's folder.
func OnlyBoardDiffers(git *repo.Repo, from, to repo.Hash) (bool, error) {
	difference, err := changeBetween(git, from, to)
	return difference == onlyBoardChanged, err
}

// LastCodeChange returns the newest commit, from tip down its first parents, that does more than change the board.
func LastCodeChange(git *repo.Repo, tip repo.Hash) repo.Hash {
	for {
		commit, err := git.Commit(tip)
		if err != nil || len(commit.Parents) == 0 {
			return tip
		}
		// A parent that cannot be read is beyond the end of a shallow clone.
		onlyBoard, _ := OnlyBoardDiffers(git, commit.Parents[0], tip)
		if !onlyBoard {
			return tip
		}
		tip = commit.Parents[0]
	}
}

// change says how the files of two commits differ.
type change int

const (
	nothingChanged change = iota
	onlyBoardChanged
	codeChanged
)

func changeBetween(git *repo.Repo, from, to repo.Hash) (change, error) {
	before, err := topLevel(git, from)
	if err != nil {
		return 0, err
	}
	after, err := topLevel(git, to)
	if err != nil {
		return 0, err
	}
	if maps.Equal(before, after) {
		return nothingChanged, nil
	}
	delete(before, home.BoardsDir)
	delete(after, home.BoardsDir)
	if maps.Equal(before, after) {
		return onlyBoardChanged, nil
	}
	return codeChanged, nil
}

func topLevel(git *repo.Repo, hash repo.Hash) (map[string]repo.Entry, error) {
	commit, err := git.Commit(hash)
	if err != nil {
		return nil, err
	}
	return git.Tree(commit.Tree)
}
