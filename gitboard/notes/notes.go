// Package notes keeps session pointers in git notes, where `git log
// --notes=kangentic` shows which agent made a commit.
package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const (
	// Ref is where a clone keeps its notes.
	Ref repo.Ref = "refs/notes/kangentic"
	// fetchedRefs matches where a fetch puts each remote's notes.
	fetchedRefs = "refs/notes/remotes/*/kangentic"

	maxNoteBytes = 16 << 20
	maxAttempts  = 5
)

// Append adds a pointer to the note on commit.
func Append(ctx context.Context, r *repo.Repo, commit repo.Hash, pointer schema.Pointer) error {
	line, err := pointer.Line()
	if err != nil {
		return err
	}
	// The lock queues our own writers. The retries are for `git notes`, which does not take it.
	unlock, err := lock(r)
	if err != nil {
		return err
	}
	defer unlock()
	for range maxAttempts {
		err = tryAppend(ctx, r, commit, pointer, line)
		if repo.ExitCode(err) == 0 {
			break // it worked, or the failure was not git's refusal to move the ref
		}
	}
	return err
}

func lock(r *repo.Repo) (unlock func(), err error) {
	return private.Lock(r.Home().NotesLock())
}

func tryAppend(ctx context.Context, r *repo.Repo, commit repo.Hash, pointer schema.Pointer, line []byte) error {
	tip, err := r.Resolve(Ref)
	if err != nil {
		return err
	}
	var next repo.Commit
	if tip != "" {
		previous, err := r.Commit(tip)
		if err != nil {
			return err
		}
		next = repo.Commit{Tree: previous.Tree, Parents: []repo.Hash{tip}}
	}
	path, note, err := findNote(r, tip, commit)
	if err != nil {
		return err
	}
	if len(note) > 0 && note[len(note)-1] != '\n' {
		note = append(note, '\n')
	}
	blob, err := r.WriteBlob(append(note, line...))
	if err != nil {
		return err
	}
	next.Tree, err = r.WriteTree(next.Tree, map[string]repo.Hash{path: blob})
	if err != nil {
		return err
	}
	message := fmt.Sprintf("Session %s on task %s", pointer.State, pointer.Task)
	written, err := r.WriteCommit(next, string(pointer.By), message)
	if err != nil {
		return err
	}
	return r.UpdateRef(ctx, Ref, written, tip, "session pointer")
}

// findNote tries each depth of folders, since git spreads notes out as they grow in number.
func findNote(r *repo.Repo, notes, commit repo.Hash) (path string, note []byte, err error) {
	flat := string(commit)
	twoDeep := flat[:2] + "/" + flat[2:4] + "/" + flat[4:]
	for _, path := range []string{notePath(commit), flat, twoDeep} {
		if note, err := r.ReadFile(notes, path, maxNoteBytes); note != nil || err != nil {
			return path, note, err
		}
	}
	return notePath(commit), nil, nil
}

// notePath is where a new note goes: one folder deep.
func notePath(commit repo.Hash) string { return string(commit[:2] + "/" + commit[2:]) }

func notesIn(r *repo.Repo, tip repo.Hash) (map[string]repo.Hash, error) {
	commit, err := r.Commit(tip)
	if err != nil {
		return nil, err
	}
	return r.DiffTrees("", commit.Tree)
}

// Read returns the latest pointer of every session, this clone's and those
// fetched, oldest first. It reads whole notes trees and never goes by commit:
// rebases and squashes leave notes on commits that are gone.
func Read(ctx context.Context, r *repo.Repo) ([]schema.Pointer, error) {
	blobs, err := allNotes(ctx, r)
	if err != nil {
		return nil, err
	}
	latest := map[schema.SessionID]schema.Pointer{}
	for _, blob := range blobs {
		note, err := r.Blob(blob, maxNoteBytes)
		if err != nil && !errors.Is(err, repo.ErrTooLarge) {
			return nil, err
		}
		for _, pointer := range schema.ReadPointers(note) {
			if !pointer.At.Before(latest[pointer.Session].At) {
				latest[pointer.Session] = pointer
			}
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b schema.Pointer) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Session, b.Session))
	}), nil
}

// allNotes lists the blobs of this clone's notes and the fetched ones, each once and in a fixed order.
func allNotes(ctx context.Context, r *repo.Repo) ([]repo.Hash, error) {
	tips, err := r.Refs(ctx, string(Ref), fetchedRefs)
	if err != nil {
		return nil, err
	}
	var blobs []repo.Hash
	for _, tip := range tips {
		files, err := notesIn(r, tip)
		if err != nil {
			return nil, err
		}
		blobs = slices.AppendSeq(blobs, maps.Values(files))
	}
	slices.Sort(blobs)
	return slices.Compact(blobs), nil
}
