package githook

import (
	"context"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// RemovingCommit returns the commit that a call follows, if that is no merge and has deleted one of the board's files.
// A rebase only repeats commits, so it has none.
func RemovingCommit(ctx context.Context, r *repo.Repo, call Call) (repo.Hash, error) {
	if call.Name != postCommit || rebaseIn(r) != "" {
		return "", nil
	}
	board := r.Home().Board()
	deleted, err := r.Git(ctx, "diff-tree", "-r", "--name-only", "--diff-filter=D", "HEAD",
		"--", board.ChangesDir(), board.AttachmentsDir())
	commit, _, _ := strings.Cut(deleted, "\n")
	return repo.Hash(commit), err
}

// compareWith is compare for a move of HEAD. It also finds commits on the way that added board files which are gone
// again, since that leaves no difference between the two ends.
func (d detector) compareWith(ctx context.Context, from repo.Hash) (*Pull, error) {
	pull, err := d.compare(ctx, "diff-tree", "-r", string(from), "HEAD")
	if pull != nil || err != nil {
		return pull, err
	}
	board := d.repo.Home().Board()
	latest, err := d.repo.Git(ctx, "rev-list", "--max-count=1", "--full-history", "HEAD", "^"+string(from),
		"--", board.ChangesDir(), board.AttachmentsDir())
	if latest == "" || err != nil {
		return nil, err
	}
	return &Pull{digest: schema.HashContent([]byte(latest))}, nil
}
