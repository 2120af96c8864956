package removal

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// deletion is one commit, and the files that one of its parents has and it lacks.
type deletion struct {
	commit repo.Hash
	blobs  map[string]repo.Hash
	// holders counts, for each file, the parents that have it.
	holders map[string]int
}

// Between returns, by path, the files that the commits after old, up to tip, removed and that tip lacks.
// old may be empty, or a commit that this clone has lost.
func (h History) Between(ctx context.Context, old, tip repo.Hash) (map[string]File, error) {
	deletions, err := h.deletionsBetween(ctx, old, tip)
	if len(deletions) == 0 || err != nil {
		return nil, err
	}
	present, err := h.FilesAt(tip)
	if err != nil {
		return nil, err
	}
	return h.blame(ctx, deletions, present)
}

// deletionsBetween lists the newest first. It uses plumbing, since the person's config changes what `git log` prints.
func (h History) deletionsBetween(ctx context.Context, old, tip repo.Hash) ([]deletion, error) {
	// With paths, rev-list would leave out some merges that drop files.
	args := []string{"rev-list", "--date-order", "--ignore-missing", string(tip)}
	if old != "" {
		args = append(args, "^"+string(old))
	}
	commits, err := h.repo.Git(ctx, append(args, "--")...)
	if commits == "" || err != nil {
		return nil, err
	}
	diff := []string{"diff-tree", "--stdin", "-m", "-r", "-z", "--raw", "--no-renames", "--diff-filter=D", "--"}
	raw, err := h.repo.Run(ctx, repo.Command{Args: slices.Concat(diff, h.folders()), Stdin: []byte(commits + "\n")})
	if err != nil {
		return nil, err
	}
	return h.parseDeletions(raw), nil
}

// parseDeletions reads a commit's hash, once for each parent, and then ":MODE MODE HASH HASH D" and a path for each file.
func (h History) parseDeletions(raw string) []deletion {
	var deletions []deletion
	for fields := strings.Split(raw, "\x00"); len(fields) > 1; fields = fields[1:] {
		entry, isFile := strings.CutPrefix(fields[0], ":")
		if !isFile {
			commit := repo.Hash(fields[0])
			if len(deletions) == 0 || deletions[len(deletions)-1].commit != commit {
				deletions = append(deletions, deletion{commit: commit, blobs: map[string]repo.Hash{}, holders: map[string]int{}})
			}
			continue
		}
		fields = fields[1:]
		path := fields[0]
		wasOnBoard := strings.HasSuffix(path, ".yaml") || h.IsAttachment(path)
		if wasOnBoard && strings.HasPrefix(entry, "100") {
			current := deletions[len(deletions)-1]
			current.blobs[path] = repo.Hash(strings.Fields(entry)[2])
			current.holders[path]++
		}
	}
	return deletions
}

// blame finds the latest commit that removed each file that is not present.
func (h History) blame(ctx context.Context, deletions []deletion, present map[string]repo.Hash) (map[string]File, error) {
	files := map[string]File{}
	for _, d := range deletions {
		var paths []string
		for path := range d.blobs {
			if _, blamed := files[path]; !blamed && present[path] == "" {
				paths = append(paths, path)
			}
		}
		if len(paths) == 0 {
			continue
		}
		paths, err := h.ownDoing(ctx, d, paths)
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			continue
		}
		added, err := h.addedBy(d.commit)
		if err != nil {
			return nil, err
		}
		credit, err := h.CreditOf(d.commit)
		if err != nil {
			return nil, err
		}
		by := Commit{Hash: d.commit, Fingerprint: credit.fingerprint}
		for _, path := range paths {
			moved := !h.IsAttachment(path) && added.hold(d.blobs[path])
			files[path] = File{Path: path, Blob: d.blobs[path], By: by, Moved: moved}
		}
	}
	return files, nil
}

// ownDoing leaves out the files whose removal a merge only took over from one of its sides.
func (h History) ownDoing(ctx context.Context, d deletion, paths []string) ([]string, error) {
	commit, err := h.repo.Commit(d.commit)
	if len(commit.Parents) < 2 || err != nil {
		return paths, err
	}
	args := []string{"merge-base", "--octopus"}
	for _, parent := range commit.Parents {
		args = append(args, string(parent))
	}
	base, err := h.repo.Git(ctx, args...)
	if repo.ExitCode(err) == 1 {
		return paths, nil // the sides share no history
	}
	if err != nil {
		return nil, err
	}
	inBase, err := h.FilesAt(repo.Hash(base))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return inBase[path] != "" && d.holders[path] < len(commit.Parents)
	}), nil
}
