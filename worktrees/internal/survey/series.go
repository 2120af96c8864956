package survey

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// A rebase writes its commits one after another, in a moment. Only such a series is compared with a recorded patch.
const (
	maxSeries = 100
	// maxPause is in seconds.
	maxPause = 60
)

// series is what several commits of the base in a row change together.
type series struct {
	change
	first *baseCommit
}

// matchSeries finds a rebase of commits that this clone lacks, by the recorded patch of them all.
// It settles every such subject, since there is nothing else to go by.
func (s search) matchSeries(ctx context.Context, subjects []*subject) error {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return s.wholes[sub] != nil })
	wanted := map[string]bool{}
	for _, sub := range subjects {
		sub.State = schema.WorkUnknown
		if !sub.isDenied() {
			wanted[pathsKeyOf(sub.Patch)] = true
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	var candidates []*series
	var changes []*change
	for _, last := range slices.Backward(s.history.commits) {
		for _, candidate := range s.history.seriesUpTo(last) {
			if wanted[candidate.pathsKey()] {
				candidates = append(candidates, candidate)
				changes = append(changes, &candidate.change)
			}
		}
	}
	ids, err := readPatchIDs(ctx, s.git, changes)
	if err != nil {
		return err
	}
	for _, sub := range subjects {
		at := slices.IndexFunc(candidates, func(c *series) bool {
			return ids[c.span] == sub.Patch && s.mayHold(c.first, sub)
		})
		if at >= 0 && !sub.isDenied() {
			sub.land(candidates[at].to, schema.ByRebase)
		}
	}
	return nil
}

// seriesUpTo lists the series of two commits or more that end with last. Their changes have no results.
func (h *history) seriesUpTo(last *baseCommit) []*series {
	if len(last.change.paths) == 0 {
		return nil
	}
	var list []*series
	results := map[string]string{}
	// changed leaves out a file that ends as it began, such as one that was added and removed again.
	changed := map[string]bool{}
	c := last
	for range maxSeries {
		for i, path := range c.change.paths {
			if results[path] == "" {
				results[path] = c.change.results[i]
			}
			changed[path] = true
			if c.change.origins[i] == results[path] {
				delete(changed, path)
			}
		}
		if c != last && len(c.change.paths) > 0 {
			whole := change{span: span{from: c.parents[0], to: last.hash}, paths: slices.Sorted(maps.Keys(changed))}
			list = append(list, &series{change: whole, first: c})
		}
		parent := h.byHash[c.parents[0]]
		if parent == nil || len(parent.parents) != 1 || c.time-parent.time > maxPause {
			break
		}
		c = parent
	}
	return list
}

// forkBefore stands in for a recorded fork that the base lacks, since a rebase may have replaced that commit too.
// It returns a commit of the base that is older than any rebase after the given time.
func forkBefore(ctx context.Context, git *repo.Repo, baseTip repo.Hash, recorded time.Time) (repo.Hash, error) {
	const clocksDifferBy = 24 * time.Hour
	since := strconv.FormatInt(recorded.Add(-clocksDifferBy).Unix(), 10)
	lines, err := revList(ctx, git, []repo.Hash{baseTip}, "--first-parent", "--parents", "--max-age="+since)
	if err != nil || len(lines) == 0 {
		return baseTip, err
	}
	// The line has the oldest commit, and then its parents unless it is a root.
	oldest := hashesOf(strings.Fields(lines[len(lines)-1]))
	return oldest[min(1, len(oldest)-1)], nil
}
