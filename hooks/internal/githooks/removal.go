package githooks

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/githook"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/removals"
	"kangentic/schema"
)

// warnOfRemoval speaks up while a commit that removed change files is still easy to mend.
func warnOfRemoval(ctx context.Context, r *repo.Repo, call githook.Call, notices notify.Sink) error {
	commit, err := githook.RemovingCommit(ctx, r, call)
	if commit == "" || err != nil {
		return err
	}
	found, err := store.RemovalBy(ctx, r, commit)
	if err != nil {
		return err
	}
	board := r.Home().Board()
	for _, removal := range found {
		notices.About(schema.AboutSharing).Warnf(
			"%s If that was not meant, run `git checkout %.7s~ -- %s` and `git commit --amend` before you push.",
			removals.Describe(removal), commit, foldersOf(removal, board.ChangesDir(), board.AttachmentsDir()))
	}
	return nil
}

// foldersOf lists those of the folders that lost a file. Git refuses one that the parent commit does not have.
func foldersOf(removal store.Removal, folders ...string) string {
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		return !slices.ContainsFunc(removal.Files, func(file string) bool { return strings.HasPrefix(file, folder+"/") })
	})
	return strings.Join(folders, " ")
}
