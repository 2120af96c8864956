package relink

import (
	"os"
	"path/filepath"

	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
)

// LostCheckout returns the main checkout of the task's worktree around dir, whose link to it leads nowhere.
// It is "" unless exactly one checkout fits.
func LostCheckout(dir string) string {
	worktree := dir
	for !paths.Exists(filepath.Join(worktree, ".git")) {
		if worktree == filepath.Dir(worktree) {
			return ""
		}
		worktree = filepath.Dir(worktree)
	}
	lost := gitadmin.Of(worktree)
	usual, found := folder.UsualCheckoutOf(worktree)
	if lost == "" || !found {
		return ""
	}
	knows := func(checkout string) bool {
		return gitadmin.Dir(filepath.Join(checkout, ".git", "worktrees", lost.Name())).Owner() != ""
	}
	if knows(usual) {
		return usual
	}
	// The checkout may have been renamed.
	var fitting []string
	neighbours, _ := os.ReadDir(filepath.Dir(usual))
	for _, neighbour := range neighbours {
		if checkout := filepath.Join(filepath.Dir(usual), neighbour.Name()); knows(checkout) {
			fitting = append(fitting, checkout)
		}
	}
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}
