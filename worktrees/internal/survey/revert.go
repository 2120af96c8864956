package survey

import (
	"context"
	"slices"
)

// findReverts is for work whose recorded landing the base lacks. If that work was reverted and then merged again,
// the base still has the first landing, which must not pass for the second.
func (s search) findReverts(ctx context.Context, subjects []*subject) error {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return !sub.Awaited })
	if len(subjects) == 0 {
		return nil
	}
	var changes []*change
	wanted := map[string]bool{}
	for _, sub := range subjects {
		if whole := s.wholes[sub]; whole != nil {
			changes = append(changes, whole)
			wanted[whole.pathsKey()] = true
		} else {
			wanted[pathsKeyOf(sub.record.Seen.Patch)] = true
		}
	}
	inverses := s.history.inverses(wanted)
	if len(inverses) == 0 {
		return nil
	}
	ids, err := readPatchIDs(ctx, s.git, slices.Concat(changes, inverses))
	if err != nil {
		return err
	}
	for _, sub := range subjects {
		patch := sub.record.Seen.Patch
		if whole := s.wholes[sub]; whole != nil {
			patch = ids[whole.span]
		}
		if at := slices.IndexFunc(inverses, func(c *change) bool { return ids[c.span] == patch }); at >= 0 {
			sub.revert = inverses[at].from
		}
	}
	return nil
}

// inverses lists, newest first, the opposite of each commit and series whose pathsKey is wanted.
func (h *history) inverses(wanted map[string]bool) []*change {
	var inverses []*change
	add := func(c *change) {
		if len(c.paths) > 0 && wanted[c.pathsKey()] {
			inverses = append(inverses, &change{span: span{from: c.to, to: c.from}, paths: c.paths})
		}
	}
	for _, last := range h.commits {
		add(&last.change)
		for _, several := range h.seriesUpTo(last) {
			add(&several.change)
		}
	}
	return inverses
}

// mayHold reports whether a commit is new enough to be the landing of a subject's work.
func (s search) mayHold(c *baseCommit, sub *subject) bool {
	return s.history.isAfter(c, sub.Fork) && (sub.revert == "" || s.history.isAfter(c, sub.revert))
}
