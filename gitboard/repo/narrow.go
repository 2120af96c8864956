package repo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"kangentic/schema"
)

// FetchesOnlySome reports whether `git fetch` passes over branches of the default remote, as it does after
// `git clone --single-branch` or `--depth`.
func FetchesOnlySome(r *Repo) bool {
	remote := r.DefaultRemote()
	hasRefspec := len(r.config["remote."+string(remote)+".fetch"]) > 0
	return hasRefspec && r.TrackingRef(remote, "any/other-branch") == ""
}

// MayLackBranches reports whether a branch that this clone lacks could well be on the default remote. A CI job
// fetches one commit whatever its refspec says, so that is also true of a shallow clone.
func MayLackBranches(r *Repo) bool {
	if r.DefaultRemote() == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil || FetchesOnlySome(r)
}

// FetchRemoteHead fetches the default remote's default branch, and records which it is. It does nothing if there is none.
func FetchRemoteHead(ctx context.Context, r *Repo) error {
	remote := r.DefaultRemote()
	listing, err := r.Git(ctx, "ls-remote", "--symref", "--", string(remote), string(Head))
	if err != nil {
		return err
	}
	target, _, _ := strings.Cut(strings.TrimPrefix(listing, "ref: "), "\t") // "ref: refs/heads/main<TAB>HEAD"
	branch, named := Ref(target).Branch()
	if !named || !branch.Valid() {
		return nil
	}
	tracking := UsualTrackingRef(remote, branch)
	if tip, err := r.FetchBranch(ctx, remote, branch, tracking); tip == "" || err != nil {
		return err
	}
	_, err = r.Git(ctx, "symbolic-ref", "--", string(UsualTrackingRef(remote, schema.Branch(Head))), string(tracking))
	return err
}
