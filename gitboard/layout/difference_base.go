package layout

import (
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// BaseBranch returns the board branch for a checkout to be compared with, and
// neither reads nor writes the clone's state. The checkout's own file has a say
// only if the default branch has none, or a branch could name itself and show no difference.
func BaseBranch(r *repo.Repo) (schema.Branch, error) {
	branch, err := boardBranch(r, schema.Layout{})
	if err != nil {
		return "", err
	}
	files, err := readBoardBranch(r, branch)
	if err != nil {
		return "", err
	}
	if files.blank() {
		if files.Team, err = readFile(r.Checkout, paths(r).LayoutFile()); err != nil {
			return "", err
		}
	}
	named, _, _ := files.read(nil) // an unreadable file names no branch
	return boardBranch(r, named)
}
