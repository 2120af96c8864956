package survey

import (
	"cmp"
	"context"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// search looks in the base's history for work that came by other commits than its own. It never compares with the
// base's tip alone, since a later edit of the same lines would then undo the landing.
type search struct {
	*examiner
	// wholes holds all that each subject changes, and parts what each of its commits does if it has several.
	wholes map[*subject]*change
	parts  map[*subject][]*change
}

// searchHistory settles all the remaining subjects.
func (e *examiner) searchHistory(ctx context.Context, subjects []*subject) error {
	s := search{examiner: e, wholes: map[*subject]*change{}, parts: map[*subject][]*change{}}
	steps := []func(context.Context, []*subject) error{
		s.read, s.findReverts, s.matchResults, s.matchPatches, s.matchSeries, s.tryMerges,
	}
	for _, step := range steps {
		if len(subjects) == 0 {
			break
		}
		if err := step(ctx, subjects); err != nil {
			return err
		}
		subjects = unsettled(subjects)
	}
	return nil
}

// read reads what the subjects and the base's commits change, and settles the subjects that change nothing.
func (s search) read(ctx context.Context, subjects []*subject) error {
	var changes []*change
	forks := map[repo.Hash]bool{}
	for _, sub := range subjects {
		forks[sub.Fork] = true
		if s.graph.has(sub.Tip) {
			s.wholes[sub] = &change{span: span{from: sub.start(), to: sub.Tip}}
			s.parts[sub] = partsOf(sub.own)
			changes = append(changes, s.wholes[sub])
			changes = append(changes, s.parts[sub]...)
		}
	}
	for _, c := range s.history.commits {
		if len(c.parents) == 1 && s.isAfterAny(c, forks) {
			c.change.span = span{from: c.parents[0], to: c.hash}
			changes = append(changes, &c.change)
		}
	}
	if err := readChanges(ctx, s.git, changes); err != nil {
		return err
	}
	for _, sub := range subjects {
		whole := s.wholes[sub]
		if whole == nil || len(whole.paths) > 0 || sub.isDenied() {
			continue
		}
		if sub.recordCounts {
			sub.landAsRecorded()
			continue
		}
		sub.State = schema.WorkNone
		sub.Ahead = len(sub.own)
		if err := s.countBehind(sub); err != nil {
			return err
		}
	}
	return nil
}

// isAfterAny may say yes wrongly when there are many forks, which only costs reading one more commit.
func (s search) isAfterAny(c *baseCommit, forks map[repo.Hash]bool) bool {
	const few = 8
	if len(forks) > few {
		return true
	}
	for fork := range forks {
		if s.history.isAfter(c, fork) {
			return true
		}
	}
	return false
}

// partsOf returns nothing for a single commit, which is the whole, nor for commits with a merge, which a rebase drops.
func partsOf(own []*commit) []*change {
	if len(own) < 2 || slices.ContainsFunc(own, func(c *commit) bool { return len(c.parents) != 1 }) {
		return nil
	}
	parts := make([]*change, len(own))
	for i, c := range own {
		parts[i] = &change{span: span{from: c.parents[0], to: c.hash}}
	}
	return parts
}

// matchResults finds the commits that leave the same files as the work does, with the same content.
func (s search) matchResults(_ context.Context, subjects []*subject) error {
	byResult := s.index(func(c *change) string { return c.resultKey() })
	for _, sub := range subjects {
		if whole := s.wholes[sub]; whole != nil {
			s.match(sub, byResult, whole.resultKey(), func(c *change) string { return c.resultKey() })
		}
	}
	return nil
}

// matchPatches finds the commits that make the same edits as the work does, in files that the base had changed too.
// For a subject whose commits this clone lacks, it goes by the recorded patch.
func (s search) matchPatches(ctx context.Context, subjects []*subject) error {
	var changes []*change
	wanted := map[string]bool{}
	for _, sub := range subjects {
		if s.wholes[sub] == nil {
			sub.Patch = sub.record.Seen.Patch
			wanted[pathsKeyOf(sub.Patch)] = true
			continue
		}
		for _, c := range append(s.parts[sub], s.wholes[sub]) {
			changes = append(changes, c)
			wanted[c.pathsKey()] = true
		}
	}
	for _, c := range s.history.commits {
		if len(c.change.paths) > 0 && wanted[c.change.pathsKey()] {
			changes = append(changes, &c.change)
		}
	}
	ids, err := readPatchIDs(ctx, s.git, changes)
	if err != nil {
		return err
	}
	idOf := func(c *change) string { return string(ids[c.span]) }
	byPatch := s.index(idOf)
	for _, sub := range subjects {
		whole := s.wholes[sub]
		if whole != nil {
			sub.Patch = ids[whole.span]
		}
		s.match(sub, byPatch, string(sub.Patch), idOf)
	}
	return nil
}

// index lists, oldest first, the base's commits that have each key.
func (s search) index(keyOf func(*change) string) map[string][]*baseCommit {
	index := map[string][]*baseCommit{}
	for _, c := range slices.Backward(s.history.commits) {
		if len(c.change.paths) > 0 {
			key := keyOf(&c.change)
			index[key] = append(index[key], c)
		}
	}
	return index
}

// match lands a subject if the base has one commit with the key of its whole, or one for each of its parts.
func (s search) match(sub *subject, index map[string][]*baseCommit, whole string, keyOf func(*change) string) {
	if sub.isDenied() {
		return
	}
	var parts []string
	for _, part := range s.parts[sub] {
		if len(part.paths) > 0 {
			parts = append(parts, keyOf(part))
		}
	}
	squash := s.findAll(sub, index, whole)
	picks := s.findAll(sub, index, parts...)
	switch {
	case len(picks) > 1: // before the squash, since the last of them may leave the same files as one does
		sub.land(slices.MinFunc(picks, newestFirst).hash, schema.ByRebase)
	case len(squash) > 0:
		sub.land(squash[0].hash, schema.BySquash)
	case len(picks) > 0:
		sub.land(picks[0].hash, schema.ByRebase)
	}
}

// findAll returns a different commit that may hold a subject's work for each key, or nothing if the base lacks one of them.
func (s search) findAll(sub *subject, index map[string][]*baseCommit, keys ...string) []*baseCommit {
	var found []*baseCommit
	for _, key := range keys {
		at := slices.IndexFunc(index[key], func(c *baseCommit) bool {
			return !slices.Contains(found, c) && s.mayHold(c, sub)
		})
		if at < 0 {
			return nil
		}
		found = append(found, index[key][at])
	}
	return found
}

func newestFirst(a, b *baseCommit) int { return cmp.Compare(a.place, b.place) }
