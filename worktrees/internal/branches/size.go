package branches

import (
	"context"
	"strconv"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// StrayBytes is the room that git needs for what tip has, and no remote-tracking ref or branch but except has.
func StrayBytes(ctx context.Context, git *repo.Repo, except schema.Branch, tip repo.Hash) (int64, error) {
	bytes, err := git.Git(ctx, "rev-list", "--disk-usage", "--objects", "--missing=allow-any", string(tip),
		"--not", "--exclude="+string(except), "--branches", "--remotes", "--")
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(bytes, 10, 64)
}
