package store

import (
	"cmp"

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

// readSources opens no git object while the commits are the known ones: finding
// one object makes go-git load the index of every pack.
func (s *Store) readSources(known sources) (sources, error) {
	now := sources{shared: fromBranch}
	refs := [sourceCount]repo.Ref{fromBranch: repo.BranchRef(s.Branch), fromHead: repo.Head}
	if upstream, ok := s.repo.Upstream(s.Branch); ok && upstream.Tracking != "" {
		refs[fromUpstream] = upstream.Tracking
		now.shared = fromUpstream
	}
	if s.IgnoreHead {
		refs[fromHead] = ""
	}
	branch, err := s.repo.CurrentBranch()
	if err != nil {
		return now, err
	}
	now.checkedOut = cmp.Or(branch, detachedHead)
	trees := map[repo.Hash]repo.Hash{"": ""}
	for i, tip := range known.tips {
		trees[tip] = known.trees[i]
	}
	for i, ref := range refs {
		if ref == repo.Head && branch == s.Branch {
			now.tips[i], now.trees[i] = now.tips[fromBranch], now.trees[fromBranch]
			continue
		}
		tip, err := s.repo.Resolve(ref)
		if err != nil {
			return now, err
		}
		if _, seen := trees[tip]; !seen {
			folder, err := s.repo.Lookup(tip, schema.ChangesDir)
			if err != nil {
				return now, err
			}
			trees[tip] = ""
			if folder.IsTree() {
				trees[tip] = folder.Hash
			}
		}
		now.tips[i], now.trees[i] = tip, trees[tip]
	}
	return now, nil
}
