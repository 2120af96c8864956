package notes

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Refspec fetches a remote's notes. It is a glob because a plain refspec breaks
// `git pull` while the remote has no notes. It maps to a ref of its own because
// `--prune` would otherwise delete the local notes.
func Refspec(remote repo.Remote) string {
	return fmt.Sprintf("+%s*:%s*", Ref, FetchedRef(remote))
}

// FetchedRef is where Refspec puts a remote's notes.
func FetchedRef(remote repo.Remote) repo.Ref {
	return repo.Ref("refs/notes/remotes/" + remote + "/kangentic")
}

// Merge brings a remote's fetched notes into the local ones, as a union of
// lines. It returns the result if the remote lacks some of it, and otherwise nothing.
func Merge(ctx context.Context, r *repo.Repo, remote repo.Remote, author schema.Person) (toPush repo.Hash, err error) {
	unlock, err := lock(r)
	if err != nil {
		return "", err
	}
	defer unlock()
	ours, theirs, err := readTips(r, remote)
	if err != nil {
		return "", err
	}
	switch {
	case ours == theirs:
		return "", nil
	case theirs == "":
		return ours, nil
	case ours == "":
		return "", r.UpdateRef(ctx, Ref, theirs, ours, "take fetched notes")
	}
	divergence, err := r.Compare(ours, theirs)
	if err != nil {
		return "", err
	}
	switch {
	case divergence.Ahead == 0:
		return "", r.UpdateRef(ctx, Ref, theirs, ours, "take fetched notes")
	case divergence.Behind == 0:
		return ours, nil
	}
	tree, err := union(r, ours, theirs)
	if err != nil {
		return "", err
	}
	commit := repo.Commit{Tree: tree, Parents: []repo.Hash{ours, theirs}}
	merged, err := r.WriteCommit(commit, string(author), "Merge session pointers")
	if err != nil {
		return "", err
	}
	return merged, r.UpdateRef(ctx, Ref, merged, ours, "merge notes")
}

// Squash puts one commit with the message in the place of those that the remote lacks, and returns it. Call Merge first.
func Squash(
	ctx context.Context, r *repo.Repo, remote repo.Remote, author schema.Person, message string,
) (repo.Hash, error) {
	unlock, err := lock(r)
	if err != nil {
		return "", err
	}
	defer unlock()
	ours, theirs, err := readTips(r, remote)
	if err != nil {
		return "", err
	}
	latest, err := r.Commit(ours)
	if err != nil {
		return "", err
	}
	commit := repo.Commit{Tree: latest.Tree}
	if theirs != "" {
		commit.Parents = []repo.Hash{theirs}
		// A fetch since the merge may have brought lines that must not be dropped.
		commit.Tree, err = union(r, ours, theirs)
		if err != nil {
			return "", err
		}
	}
	squashed, err := r.WriteCommit(commit, string(author), message)
	if err != nil {
		return "", err
	}
	return squashed, r.UpdateRef(ctx, Ref, squashed, ours, "squash notes")
}

// readTips returns this clone's notes, and its copy of the remote's. The caller holds the lock.
func readTips(r *repo.Repo, remote repo.Remote) (ours, theirs repo.Hash, err error) {
	ours, err = r.Resolve(Ref)
	if err != nil {
		return "", "", err
	}
	theirs, err = r.Resolve(FetchedRef(remote))
	return ours, theirs, err
}

// union matches notes by their commit, not their path: two trees can spread them over folders differently.
func union(r *repo.Repo, tips ...repo.Hash) (repo.Hash, error) {
	merged := map[string]repo.Hash{}
	for _, tip := range tips {
		files, err := notesIn(r, tip)
		if err != nil {
			return "", err
		}
		for path, blob := range files {
			if commit := strings.ReplaceAll(path, "/", ""); len(commit) == len(tip) {
				path = notePath(repo.Hash(commit))
			}
			if other := merged[path]; other != "" && other != blob {
				blob, err = unionOfLines(r, other, blob)
				if err != nil {
					return "", err
				}
			}
			merged[path] = blob
		}
	}
	return r.WriteTree("", merged)
}

func unionOfLines(r *repo.Repo, blobs ...repo.Hash) (repo.Hash, error) {
	var lines [][]byte
	seen := map[string]bool{}
	for _, blob := range blobs {
		note, err := r.Blob(blob, maxNoteBytes)
		if err != nil {
			return "", fmt.Errorf("read note %s: %w", blob, err)
		}
		for line := range bytes.SplitSeq(bytes.TrimSuffix(note, []byte("\n")), []byte("\n")) {
			if !seen[string(line)] {
				seen[string(line)] = true
				lines = append(lines, line, []byte("\n"))
			}
		}
	}
	return r.WriteBlob(slices.Concat(lines...))
}
