// Package removal finds, in git's history, the change files and attachments that commits have removed. It knows
// nothing of tasks or of the outbox, and takes no lock.
package removal

import (
	"context"
	"math"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// History is a repository's history, as far as the board's files go.
// It remembers which commit reaches which, so make one for each job.
type History struct {
	repo    *repo.Repo
	home    home.Board
	reaches map[[2]repo.Hash]bool
}

// In returns the history of r.
func In(r *repo.Repo) History {
	return History{repo: r, home: r.Home().Board(), reaches: map[[2]repo.Hash]bool{}}
}

// Commit names a commit that removed files.
type Commit struct {
	Hash repo.Hash `json:"hash"`
	// Fingerprint is made of the author's line and the message, which a rebase keeps.
	Fingerprint string `json:"fingerprint"`
}

// File is a file that a commit removed.
type File struct {
	Path string `json:"path"`
	// Blob is its last content.
	Blob repo.Hash `json:"blob"`
	By   Commit    `json:"by"`
	// Moved is true if that commit put all the file's events in other files. Only a removal of those is a loss.
	Moved bool `json:"moved,omitempty"`
}

// Incomplete reports whether this clone lacks history in which a removal could hide.
func (h History) Incomplete() bool { return h.repo.LacksHistory() || repo.LacksOldTrees(h.repo) }

// Reaches reports whether a commit is in the history of tip. One that this clone lacks is not.
func (h History) Reaches(ctx context.Context, tip, commit repo.Hash) bool {
	pair := [2]repo.Hash{tip, commit}
	if answer, known := h.reaches[pair]; known {
		return answer
	}
	_, err := h.repo.Git(ctx, "merge-base", "--is-ancestor", "--end-of-options", string(commit), string(tip))
	h.reaches[pair] = err == nil
	return err == nil
}

// Same reports whether found is the commit that was answered, or what a rebase or a cherry-pick made of it.
func (h History) Same(ctx context.Context, answered, found Commit) bool {
	if answered.Hash == found.Hash {
		return true
	}
	return answered.Fingerprint == found.Fingerprint && !h.Reaches(ctx, found.Hash, answered.Hash)
}

// Credit says who made a commit, and what they called it.
type Credit struct {
	Author  schema.Person
	Subject string

	fingerprint string
}

// CreditOf reads a commit's author and subject.
func (h History) CreditOf(commit repo.Hash) (Credit, error) {
	const fingerprintLength = 16
	data, err := h.repo.Blob(commit, math.MaxInt32)
	if err != nil {
		return Credit{}, err
	}
	header, message, _ := strings.Cut(string(data), "\n\n")
	_, signature, _ := strings.Cut(header, "\nauthor ")
	signature, _, _ = strings.Cut(signature, "\n")
	message = strings.TrimSpace(message)
	subject, _, _ := strings.Cut(message, "\n")
	digest := schema.HashContent([]byte(signature + "\n" + message))
	return Credit{
		Author:      schema.Person(signature[:strings.LastIndexByte(signature, '>')+1]),
		Subject:     subject,
		fingerprint: string(digest[:fingerprintLength]),
	}, nil
}

// folders are those whose files count.
func (h History) folders() []string { return []string{h.home.ChangesDir(), h.home.AttachmentsDir()} }

// IsAttachment tells a removed attachment from a removed change file.
func (h History) IsAttachment(path string) bool {
	return strings.HasPrefix(path, h.home.AttachmentsDir()+"/")
}

// FilesAt lists the board's files in a commit.
func (h History) FilesAt(commit repo.Hash) (map[string]repo.Hash, error) {
	files := map[string]repo.Hash{}
	for _, folder := range h.folders() {
		entry, err := h.repo.Lookup(commit, folder)
		if err != nil {
			return nil, err
		}
		if !entry.IsTree() {
			continue
		}
		inside, err := h.repo.DiffTrees("", entry.Hash)
		if err != nil {
			return nil, err
		}
		for name, blob := range inside {
			files[folder+"/"+name] = blob
		}
	}
	return files, nil
}
