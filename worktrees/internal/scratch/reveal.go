package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"kangentic/worktrees/internal/gitadmin"
)

// reveal makes git look at every tracked file. A sparse checkout, which a new worktree inherits, would keep files from
// the checks. A script's `git update-index --assume-unchanged` would let a file differ from the commit unseen.
func (w *Worktree) reveal(ctx context.Context) error {
	// Without its patterns a checkout is whole, whatever the config says.
	err := os.Remove(gitadmin.Of(w.state.Path).File("info/sparse-checkout"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, err := w.Files().List(ctx, "-v")
	if err != nil {
		return err
	}
	var hidden []string
	for _, entry := range entries {
		tag, name, _ := strings.Cut(entry, " ")
		isSkipped := tag == "S"
		isAssumed := unicode.IsLower(rune(tag[0]))
		if isSkipped || isAssumed {
			hidden = append(hidden, name)
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} { // git takes one at a time
		if _, err := w.Files().RunOn(ctx, hidden, "update-index", flag, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}
