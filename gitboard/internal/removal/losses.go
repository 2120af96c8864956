package removal

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Losses is what a tip lacks of all that its history has held.
type Losses struct {
	Tip repo.Hash `json:"tip"`
	// Files are sorted by path.
	Files []File `json:"files,omitempty"`
	// Older lists those of their commits that came before the first marker. With no marker, that is all of them.
	Older []repo.Hash `json:"older,omitempty"`
	// Acceptances holds the blob of each acceptance, also of a removed one: that answer was still given.
	Acceptances []repo.Hash `json:"acceptances,omitempty"`
	// RemovedAcceptances are those of the Acceptances that the tip lacks.
	RemovedAcceptances []repo.Hash `json:"removedAcceptances,omitempty"`
	// Marker is the first commit with a marked change file. It is looked for only once a file is lost.
	Marker repo.Hash `json:"marker,omitempty"`
}

// cache holds the Losses of the latest tips, newest first.
type cache struct {
	private.Versioned
	// Shallow is a digest of where a shallow clone's history ends, which a fetch can change under the same tip.
	Shallow schema.ContentHash `json:"shallow"`
	Tips    []Losses           `json:"tips"`
}

// cachedTips leaves room for the upstream, the local branch and a branch that is committed on.
const cachedTips = 4

// LossesOf starts no process for a tip that it has seen, and otherwise reads only the commits since one that it has.
func (h History) LossesOf(ctx context.Context, tip repo.Hash) (Losses, error) {
	if tip == "" || repo.LacksOldTrees(h.repo) {
		return Losses{}, nil
	}
	known := h.readCache()
	for _, losses := range known.Tips {
		if losses.Tip == tip {
			return losses, nil
		}
	}
	var earlier Losses
	for _, losses := range known.Tips {
		if h.Reaches(ctx, tip, losses.Tip) {
			earlier = losses
			break
		}
	}
	losses, err := h.extend(ctx, earlier, tip)
	if err != nil {
		return Losses{}, err
	}
	known.Tips = slices.Insert(known.Tips, 0, losses)
	known.Tips = known.Tips[:min(len(known.Tips), cachedTips)]
	_ = private.WriteJSON(h.home.RemovalCache(), known) // without it, the next look only takes longer
	return losses, nil
}

func (h History) readCache() cache {
	ends, _ := os.ReadFile(filepath.Join(h.repo.CommonDir, "shallow")) // only a shallow clone has one
	empty := cache{Versioned: private.Current(), Shallow: schema.HashContent(ends)}
	var known cache
	if _, err := private.ReadJSON(h.home.RemovalCache(), &known); err != nil || known.Shallow != empty.Shallow {
		return empty
	}
	return known
}

// extend works out a tip's losses from those of a commit in its history, or from the zero Losses.
func (h History) extend(ctx context.Context, earlier Losses, tip repo.Hash) (Losses, error) {
	losses := Losses{Tip: tip, Marker: earlier.Marker, RemovedAcceptances: slices.Clone(earlier.RemovedAcceptances)}
	deletions, err := h.deletionsBetween(ctx, earlier.Tip, tip)
	if err != nil || len(deletions)+len(earlier.Files) == 0 {
		return losses, err
	}
	present, err := h.FilesAt(tip)
	if err != nil {
		return Losses{}, err
	}
	removed, err := h.blame(ctx, deletions, present)
	if err != nil {
		return Losses{}, err
	}
	lost := map[string]File{}
	for _, file := range earlier.Files {
		lost[file.Path] = file
	}
	maps.Copy(lost, removed)
	h.sortOut(&losses, lost, present)
	if len(losses.Files) == 0 {
		return losses, nil
	}
	err = h.findOlder(ctx, &losses)
	return losses, err
}

// Dropped returns the files that the commits after old, up to tip, removed and did not only move.
func (h History) Dropped(ctx context.Context, old, tip repo.Hash) ([]File, error) {
	removed, err := h.Between(ctx, old, tip)
	if len(removed) == 0 || err != nil {
		return nil, err
	}
	present, err := h.FilesAt(tip)
	if err != nil {
		return nil, err
	}
	var losses Losses
	h.sortOut(&losses, removed, present)
	return losses.Files, nil
}

// sortOut fills in the files and the acceptances. A change file that was only moved is no loss.
func (h History) sortOut(losses *Losses, lost map[string]File, present map[string]repo.Hash) {
	onBoard := map[repo.Hash]bool{}
	for path, blob := range present {
		if schema.ChangePath(path).IsAcceptance() {
			losses.Acceptances = append(losses.Acceptances, blob)
		} else if strings.HasSuffix(path, ".yaml") {
			onBoard[blob] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(lost)) {
		file := lost[path]
		moved := file.Moved || onBoard[file.Blob] && !h.IsAttachment(path)
		if schema.ChangePath(path).IsAcceptance() {
			losses.RemovedAcceptances = append(losses.RemovedAcceptances, file.Blob)
		} else if present[path] == "" && !moved {
			losses.Files = append(losses.Files, file)
		}
	}
	losses.Acceptances = append(losses.Acceptances, losses.RemovedAcceptances...)
}

// findOlder fills in the marker, and the commits that came before it.
func (h History) findOlder(ctx context.Context, losses *Losses) error {
	if losses.Marker == "" {
		marked, err := h.repo.Run(ctx, repo.Command{
			Args: []string{
				"rev-list", "--full-history", "--date-order", "--reverse", string(losses.Tip),
				"--", ":(glob)" + h.home.ChangesDir() + "/" + schema.MarkedChanges,
			},
			Env: []string{"GIT_LITERAL_PATHSPECS=0"},
		})
		if err != nil {
			return err
		}
		first, _, _ := strings.Cut(marked, "\n")
		losses.Marker = repo.Hash(first)
	}
	newer := map[repo.Hash]bool{}
	if losses.Marker != "" {
		since, err := h.repo.Git(ctx, "rev-list", string(losses.Tip), "^"+string(losses.Marker), "--")
		if err != nil {
			return err
		}
		newer[losses.Marker] = true
		for commit := range strings.FieldsSeq(since) {
			newer[repo.Hash(commit)] = true
		}
	}
	for _, file := range losses.Files {
		if !newer[file.By.Hash] && !slices.Contains(losses.Older, file.By.Hash) {
			losses.Older = append(losses.Older, file.By.Hash)
		}
	}
	return nil
}
