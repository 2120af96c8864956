package store

import (
	"cmp"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// source is a commit whose change files are on the board.
type source int

const (
	fromUpstream source = iota
	fromBranch
	fromHead
	sourceCount
)

// sources is where git stood when a command looked.
type sources struct {
	tips  [sourceCount]repo.Hash
	trees [sourceCount]repo.Hash // of the changes folder
	// shared is the source that must hold a file for it to count as sent. It is the
	// local branch where no fetch would ever tell what the remote holds.
	shared     source
	checkedOut schema.Branch
}

// treeOf returns the changes folder of a commit that is one of the tips.
func (s *sources) treeOf(tip repo.Hash) (tree repo.Hash, found bool) {
	i := slices.Index(s.tips[:], tip)
	if i < 0 {
		return "", false
	}
	return s.trees[i], true
}

// readSources opens no git object while the commits are the known ones: finding
// one object makes go-git load the index of every pack.
func (v *view) readSources(known sources) (sources, error) {
	now := sources{shared: fromBranch}
	refs := [sourceCount]repo.Ref{fromBranch: repo.BranchRef(v.options.Branch)}
	if upstream, ok := v.repo.Upstream(v.options.Branch); ok && upstream.Tracking != "" {
		refs[fromUpstream] = upstream.Tracking
		now.shared = fromUpstream
	}
	if !v.options.IgnoreHead {
		refs[fromHead] = repo.Head
	}
	branch, err := v.repo.CurrentBranch()
	if err != nil {
		return now, err
	}
	now.checkedOut = cmp.Or(branch, detachedHead)
	for i, ref := range refs {
		if ref == repo.Head && branch == v.options.Branch {
			now.tips[i] = now.tips[fromBranch]
			now.trees[i] = now.trees[fromBranch]
			continue
		}
		tip, err := v.repo.Resolve(ref)
		if err != nil {
			return now, err
		}
		now.trees[i], err = v.changesTree(tip, &known, &now)
		if err != nil {
			return now, err
		}
		now.tips[i] = tip
	}
	return now, nil
}

// changesTree returns a commit's changes folder, or nothing if it has none. It asks git only about an unknown commit.
func (v *view) changesTree(tip repo.Hash, known ...*sources) (repo.Hash, error) {
	for _, s := range known {
		if tree, found := s.treeOf(tip); found {
			return tree, nil
		}
	}
	folder, err := v.repo.Lookup(tip, v.home.ChangesDir())
	if err != nil || !folder.IsTree() {
		return "", err
	}
	return folder.Hash, nil
}
