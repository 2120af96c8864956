package setup

import (
	"fmt"
	"os"
	"path/filepath"

	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
)

const gitCryptFolder = "git-crypt"

// ShareGitCryptKeys lets git-crypt work in a worktree if one of the git folders is unlocked. It looks for its keys in
// each worktree's own git folder. A link leaves no copy of a key behind when the repository is locked.
func ShareGitCryptKeys(admin gitadmin.Dir, gitDirs ...string) error {
	for _, gitDir := range gitDirs {
		unlocked := filepath.Join(gitDir, gitCryptFolder)
		if !paths.Exists(filepath.Join(unlocked, "keys")) {
			continue
		}
		// Relative, so that it survives a move of the repository.
		target, err := filepath.Rel(string(admin), unlocked)
		if err == nil {
			err = os.Symlink(target, admin.File(gitCryptFolder))
		}
		if err != nil {
			return fmt.Errorf("give the worktree git-crypt's keys: %w", err)
		}
		return nil
	}
	return nil
}
