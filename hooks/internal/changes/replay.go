package changes

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
)

// replay returns the files that the reviewed change would give if it were made on a newer base. So what the base has
// brought since is on both sides of the diff. Where the two conflict, the old side has git's markers, and the diff
// shows how the conflict was resolved.
func (s *Service) replay(ctx context.Context, hash repo.Hash, reviewed repo.Commit, now DiffSpan) (repo.Hash, error) {
	moved, err := s.commitCode(now.From, "Stand in for the base in a merge", reviewed.Parents...)
	if err != nil {
		return "", err
	}
	output, err := s.git(ctx, "-c", "merge.conflictStyle=merge",
		"merge-tree", "--write-tree", "-z", "--no-messages", "--allow-unrelated-histories", string(moved), string(hash))
	tree, stages, _ := strings.Cut(output, "\x00")
	if isConflict := repo.ExitCode(err) == 1 && tree != ""; !isConflict {
		return repo.Hash(tree), err
	}
	return s.revealConflicts(ctx, repo.Hash(tree), now.To, parseConflicts(stages))
}

// conflict is a file as the two sides of a replay have it.
type conflict struct{ base, reviewed fileVersion }

// fileVersion is the zero value for a file that is not there.
type fileVersion struct {
	mode string
	blob repo.Hash
}

// parseConflicts reads entries of "MODE BLOB STAGE", a tab and a path.
func parseConflicts(stages string) map[string]conflict {
	conflicts := map[string]conflict{}
	for entry := range strings.SplitSeq(stages, "\x00") {
		facts, path, _ := strings.Cut(entry, "\t")
		words := strings.Fields(facts)
		if len(words) != 3 {
			continue
		}
		found := conflicts[path]
		version := fileVersion{mode: words[0], blob: repo.Hash(words[1])}
		switch words[2] {
		case "2":
			found.base = version
		case "3":
			found.reviewed = version
		}
		conflicts[path] = found
	}
	return conflicts
}

// revealConflicts is for the conflicts that get no markers, as in a binary file or one that a side has deleted. Git keeps
// one side of those. Where the task has kept the same, the other takes its place, so that the choice shows.
func (s *Service) revealConflicts(ctx context.Context, merged, task repo.Hash, conflicts map[string]conflict) (repo.Hash, error) {
	s.Repo.Close() // git has just written the trees
	var edits []string
	for path, sides := range conflicts {
		kept, err := s.blobIn(merged, path)
		if err != nil {
			return "", err
		}
		chosen, err := s.blobIn(task, path)
		if err != nil {
			return "", err
		}
		other := sides.reviewed
		if other.blob == chosen {
			other = sides.base
		}
		switch {
		case kept != chosen, other.blob == chosen:
		case other.blob == "":
			edits = append(edits, fmt.Sprintf("0 %s\t%s", kept, path)) // this mode removes the file
		default:
			edits = append(edits, fmt.Sprintf("%s %s\t%s", other.mode, other.blob, path))
		}
	}
	if len(edits) == 0 {
		return merged, nil
	}
	return s.editTree(ctx, merged, edits)
}

// blobIn is empty if a tree has no file at a path.
func (s *Service) blobIn(tree repo.Hash, path string) (repo.Hash, error) {
	entries, err := s.Repo.Tree(tree)
	name, rest, isNested := strings.Cut(path, "/")
	entry := entries[name]
	switch {
	case err != nil || isNested != entry.IsTree():
		return "", err
	case isNested:
		return s.blobIn(entry.Hash, rest)
	}
	return entry.Hash, nil
}

// editTree takes its edits in the form of `git update-index --index-info`.
func (s *Service) editTree(ctx context.Context, tree repo.Hash, edits []string) (repo.Hash, error) {
	index, err := s.newScratchIndex("")
	if err != nil {
		return "", err
	}
	defer index.discard()
	if _, err := index.run(ctx, nil, "read-tree", string(tree)); err != nil {
		return "", err
	}
	if _, err := index.run(ctx, edits, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	edited, err := index.run(ctx, nil, "write-tree", "--missing-ok")
	return repo.Hash(edited), err
}
