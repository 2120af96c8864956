package notes

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Redactor takes the branches of purged tasks out of the pointers, since a branch's name comes from a title.
type Redactor struct {
	repo   *repo.Repo
	purged []schema.TaskID
	copies map[repo.Hash]repo.Hash
	writer *repo.Rewriter
}

// NewRedactor returns a Redactor for those tasks.
func NewRedactor(r *repo.Repo, purged []schema.TaskID) *Redactor {
	x := &Redactor{repo: r, purged: purged, copies: map[repo.Hash]repo.Hash{}}
	x.writer = &repo.Rewriter{Repo: r, File: x.redactNote}
	return x
}

// Holds reports whether the notes at tip name such a branch. Lines are only ever added, so the tip tells for all.
func (x *Redactor) Holds(tip repo.Hash) (bool, error) {
	if tip == "" || len(x.purged) == 0 {
		return false, nil
	}
	commit, err := x.repo.Commit(tip)
	if err != nil {
		return false, err
	}
	edits, err := x.writer.Edits(commit.Tree)
	return len(edits) > 0, err
}

// Copy returns the history of the notes at tip without those branches. Every clone makes the same copy.
func (x *Redactor) Copy(ctx context.Context, tip repo.Hash) (repo.Hash, error) {
	holds, err := x.Holds(tip)
	if !holds || err != nil {
		return tip, err
	}
	copies, err := x.writer.Rewrite(ctx, tip)
	return copies[tip], err
}

// RedactClone rewrites this clone's notes, and its copies of the remotes'.
func (x *Redactor) RedactClone(ctx context.Context) error {
	unlock, err := lock(x.repo)
	if err != nil {
		return err
	}
	defer unlock()
	tips, err := x.repo.Refs(ctx, string(Ref), fetchedRefs)
	if err != nil {
		return err
	}
	for ref, tip := range tips {
		if err := x.redactRef(ctx, ref, tip); err != nil {
			return err
		}
	}
	return nil
}

// PrepareMerge keeps a Merge from bringing back what the remote's notes have been rid of.
// While those still hold it, a rewrite here would only make the two histories differ at every sync.
func (x *Redactor) PrepareMerge(ctx context.Context, remote repo.Remote) error {
	if len(x.purged) == 0 {
		return nil
	}
	theirs, err := x.repo.Resolve(FetchedRef(remote))
	if err != nil {
		return err
	}
	holds, err := x.Holds(theirs)
	if holds || err != nil {
		return err
	}
	return x.RedactClone(ctx)
}

func (x *Redactor) redactRef(ctx context.Context, ref repo.Ref, tip repo.Hash) error {
	copied, err := x.Copy(ctx, tip)
	if copied == tip || err != nil {
		return err
	}
	return x.repo.UpdateRef(ctx, ref, copied, tip, "purge")
}

func (x *Redactor) redactNote(_ string, blob repo.Hash) (repo.Hash, error) {
	if copied, known := x.copies[blob]; known {
		return copied, nil
	}
	note, err := x.repo.Blob(blob, maxNoteBytes)
	if err != nil && !errors.Is(err, repo.ErrTooLarge) {
		return "", err
	}
	var kept []byte
	for line := range bytes.Lines(note) {
		redacted, err := x.redactLine(line)
		if err != nil {
			return "", err
		}
		kept = append(kept, redacted...)
	}
	x.copies[blob] = blob
	if !bytes.Equal(kept, note) {
		x.copies[blob], err = x.repo.WriteBlob(kept)
		return x.copies[blob], err
	}
	return blob, nil
}

func (x *Redactor) redactLine(line []byte) ([]byte, error) {
	pointers := schema.ReadPointers(line)
	if len(pointers) == 0 || pointers[0].Branch == "" || !slices.Contains(x.purged, pointers[0].Task) {
		return line, nil
	}
	pointers[0].Branch = ""
	return pointers[0].Line()
}
