package repo

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Rewriter writes copies of commits and tags with some files and messages changed. It moves no ref.
//
// A copy keeps its authors and dates, so two clones that make the same changes get the same commits.
// It loses its signature, which would no longer hold.
type Rewriter struct {
	Repo *Repo
	// Folder is the top-level folder whose files may change. It is empty for all files.
	Folder string
	// File returns a file's new content, or an empty Hash to remove it. name is without the folders.
	File func(name string, blob Hash) (Hash, error)
	// Message returns the new message of a commit, or of a tag, which has no Tree. It may be nil.
	Message func(commit Commit, text string) (string, error)

	copies   map[Hash]Hash
	edits    map[Hash]map[string]Hash
	unsigned int
}

// Time is when the commit was made.
func (c Commit) Time() time.Time { return time.Unix(c.time, 0) }

// Unsigned counts the signatures that the copies have lost.
func (w *Rewriter) Unsigned() int { return w.unsigned }

// Rewrite returns the copy of each tip. That is the tip itself if nothing in its history changes.
func (w *Rewriter) Rewrite(ctx context.Context, tips ...Hash) (map[Hash]Hash, error) {
	if w.copies == nil {
		w.copies = map[Hash]Hash{}
	}
	commits, err := RevList(ctx, w.Repo, tips, "--topo-order", "--reverse")
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := w.copyCommit(Hash(commit)); err != nil {
			return nil, err
		}
	}
	copies := map[Hash]Hash{}
	for _, tip := range tips {
		copies[tip], err = w.copyTag(tip)
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// RevList returns the lines of `git rev-list` for any number of tips, whatever `git replace` says.
func RevList(ctx context.Context, r *Repo, tips []Hash, args ...string) ([]string, error) {
	input := []byte{}
	for _, tip := range tips {
		input = append(input, tip+"\n"...)
	}
	args = append([]string{"--no-replace-objects", "rev-list", "--stdin"}, args...)
	output, err := r.Run(ctx, Command{Args: args, Stdin: input})
	if output == "" || err != nil {
		return nil, err
	}
	return strings.Split(output, "\n"), nil
}

// Edits returns the files of a commit's tree that change, as WriteTree takes them.
func (w *Rewriter) Edits(tree Hash) (map[string]Hash, error) {
	if w.Folder == "" {
		return w.editsUnder(tree)
	}
	top, err := w.Repo.Tree(tree)
	if err != nil {
		return nil, err
	}
	inside, err := w.editsUnder(top[w.Folder].treeHash())
	edits := make(map[string]Hash, len(inside))
	for path, blob := range inside {
		edits[w.Folder+"/"+path] = blob
	}
	return edits, err
}

// editsUnder reads each tree once, since most are the same from one commit to the next.
func (w *Rewriter) editsUnder(tree Hash) (map[string]Hash, error) {
	if edits, known := w.edits[tree]; known {
		return edits, nil
	}
	entries, err := w.Repo.Tree(tree)
	if err != nil {
		return nil, err
	}
	edits := map[string]Hash{}
	for name, entry := range entries {
		if err := w.addEdits(edits, name, entry); err != nil {
			return nil, err
		}
	}
	if w.edits == nil {
		w.edits = map[Hash]map[string]Hash{}
	}
	w.edits[tree] = edits
	return edits, nil
}

func (w *Rewriter) addEdits(edits map[string]Hash, name string, entry Entry) error {
	if entry.IsFile() {
		blob, err := w.File(name, entry.Hash)
		if blob != entry.Hash {
			edits[name] = blob
		}
		return err
	}
	inside, err := w.editsUnder(entry.treeHash())
	for path, blob := range inside {
		edits[name+"/"+path] = blob
	}
	return err
}

// copyCommit needs the commit's parents to be copied already.
func (w *Rewriter) copyCommit(hash Hash) error {
	if w.copies[hash] != "" {
		return nil
	}
	commit, err := w.Repo.Commit(hash)
	if err != nil {
		return err
	}
	edits, err := w.Edits(commit.Tree)
	if err != nil {
		return err
	}
	tree := commit.Tree
	if len(edits) > 0 {
		tree, err = w.Repo.WriteTree(tree, edits)
		if err != nil {
			return err
		}
	}
	data, err := w.Repo.Blob(hash, math.MaxInt32)
	if err != nil {
		return err
	}
	old := parseObject(data)
	next := old.with("tree", func(Hash) Hash { return tree }).with("parent", w.CopyOf)
	w.copies[hash], err = w.store(plumbing.CommitObject, commit, old, next)
	if w.copies[hash] == "" {
		w.copies[hash] = hash
	}
	return err
}

// CopyOf returns the copy of a commit that Rewrite has met, and any other commit as it is.
func (w *Rewriter) CopyOf(hash Hash) Hash {
	if copied := w.copies[hash]; copied != "" {
		return copied
	}
	return hash
}

// copyTag returns the copy of what a ref points at: a commit that is copied already, a tag, or rarely a file.
func (w *Rewriter) copyTag(hash Hash) (Hash, error) {
	if copied := w.copies[hash]; copied != "" {
		return copied, nil
	}
	const largestTag = 16 << 20
	data, err := w.Repo.Blob(hash, largestTag)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return "", err
	}
	old := parseObject(data)
	if old.value("object") == "" || old.value("tag") == "" {
		return hash, nil
	}
	target, err := w.copyTag(Hash(old.value("object")))
	if err != nil {
		return "", err
	}
	next := old.with("object", func(Hash) Hash { return target })
	w.copies[hash], err = w.store(plumbing.TagObject, Commit{time: timeOf(old.value("tagger"))}, old, next)
	return w.CopyOf(hash), err
}

// store writes next with its new message. It returns nothing if that is the same as old.
func (w *Rewriter) store(kind plumbing.ObjectType, commit Commit, old, next object) (Hash, error) {
	if w.Message != nil {
		var err error
		next.message, err = w.Message(commit, old.message)
		if err != nil {
			return "", err
		}
	}
	if next.String() == old.String() {
		return "", nil
	}
	unsigned, wasSigned := next.withoutSignature()
	if wasSigned {
		w.unsigned++
	}
	return w.Repo.write(kind, []byte(unsigned.String()))
}
