package threads

import (
	"context"
	"errors"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees"
)

// A quote goes into git, and to the whole team. So it may take nothing from the disk that would not get there anyway.

// checkTracked refuses a file on disk that git would never commit.
func (v *version) checkTracked(ctx context.Context, path string) error {
	if v.dir == "" {
		return nil
	}
	listed, err := v.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", path)
	if err != nil || len(listed) > 0 {
		return err
	}
	return schema.Invalid.Errorf("path", "git ignores %q, so it is no part of the work, and its lines are not put on the board", path)
}

// checkQuotable refuses uncommitted lines that git or `land` would keep out of a commit.
func (v *version) checkQuotable(ctx context.Context, path string, quote []string) error {
	if v.dir == "" {
		return nil
	}
	committed, err := v.readCommitted(path)
	if err != nil && !HasNoLines(err) {
		return err
	}
	holdsQuote := func(content []byte) bool { return len(textOf(content).occurrences(quote)) > 0 }
	if holdsQuote(committed) {
		return nil
	}
	onDisk, err := v.readFromDisk(path)
	if err != nil {
		return err
	}
	if worktrees.LooksSecret(path, committed, onDisk) {
		return schema.Invalid.Errorf("path", "%q looks like it holds a secret, so its uncommitted lines are not put on the board", path)
	}
	stored, err := v.asStored(ctx, path, committed, onDisk)
	if err != nil || holdsQuote(stored) {
		return err
	}
	return schema.Invalid.Errorf("path", "git does not store these lines of %q as they are on disk, so they are not put on the board", path)
}

// asStored returns what a commit would take of a file. Git may be told to overlook its edits, or a filter may encrypt it.
func (v *version) asStored(ctx context.Context, path string, committed, onDisk []byte) ([]byte, error) {
	listed, listErr := v.run(ctx, "ls-files", "-z", "-v", "--", path)
	attribute, attributeErr := v.run(ctx, "check-attr", "-z", "filter", "--", path)
	if err := errors.Join(listErr, attributeErr); err != nil {
		return nil, err
	}
	const overlookedTags = "Ssh" // for skip-worktree and assume-unchanged
	if len(listed) > 0 && strings.Contains(overlookedTags, listed[0][:1]) {
		return committed, nil
	}
	if slices.Equal(attribute, []string{path, "filter", "unspecified"}) {
		return onDisk, nil
	}
	blob, err := v.git.Run(ctx, repo.Command{Dir: v.dir, Args: []string{"hash-object", "-w", "--", path}, Unattended: true})
	if err != nil {
		return nil, err
	}
	filtered, err := v.git.Run(ctx, repo.Command{Args: []string{"cat-file", "blob", blob}})
	return []byte(filtered), err
}
