package store

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// provisionalKey is in stateBucket while the outbox has a provisional entry.
const provisionalKey = "provisional"

func isProvisional(entry *outboxEntry) bool { return entry.Provisional }

// retire tells a revert from a force-push. Both take a file off a branch, but
// only a revert leaves a commit that deleted it, and only then must it not be sent again.
func (r *refresher) retire(ctx context.Context, o *outbox) error {
	before := make([]outboxEntry, len(o.entries))
	for i, entry := range o.entries {
		before[i] = *entry
		if r.regained[entry.Path] {
			entry.Retired = false
			entry.Provisional = false
		}
		if entry.WaitsOn != "" && r.peek(entry.Path).blobs[r.sources.shared] != "" {
			entry.WaitsOn = "" // it has landed, so it needs no second review
		}
	}
	for from := range sourceCount {
		if err := r.retireDeleted(ctx, o, from); err != nil {
			return err
		}
	}
	if err := r.reinstate(ctx, o); err != nil {
		return err
	}
	r.cache.remove(stateBucket, provisionalKey)
	if slices.ContainsFunc(o.entries, isProvisional) {
		r.cache.put(stateBucket, provisionalKey, nil)
	}
	if slices.EqualFunc(before, o.entries, func(old outboxEntry, entry *outboxEntry) bool { return old == *entry }) {
		return nil
	}
	return o.save()
}

// retireDeleted retires the files that a source's new commits deleted.
func (r *refresher) retireDeleted(ctx context.Context, o *outbox, from source) error {
	tip := r.sources.tips[from]
	if tip == "" || tip == r.old.sources.tips[from] {
		return nil
	}
	lacking := slices.DeleteFunc(slices.Clone(o.entries), func(entry *outboxEntry) bool {
		file := r.peek(entry.Path)
		return entry.Retired && (from != fromUpstream || !entry.Provisional) || file.blobs[from] != "" || file.blobs[r.sources.shared] != "" ||
			from == fromHead && (entry.WaitsOn != r.sources.checkedOut || tip == r.sources.tips[fromBranch])
	})
	if len(lacking) == 0 {
		return nil
	}
	deleted, err := r.deletedBetween(ctx, r.old.sources.tips[from], tip)
	for _, entry := range lacking {
		if deleted[entry.Path] {
			entry.Retired = true
			entry.Provisional = from != fromUpstream
		}
	}
	return err
}

// reinstate takes a file back when a reset or a rebase has dropped the unpushed commit that deleted it.
func (r *refresher) reinstate(ctx context.Context, o *outbox) error {
	for _, from := range []source{fromBranch, fromHead} {
		old := r.old.sources.tips[from]
		tip := r.sources.tips[from]
		switched := from == fromHead && (r.old.sources.checkedOut != r.sources.checkedOut || r.sources.checkedOut == detachedHead)
		if old == "" || tip == "" || old == tip || switched || !slices.ContainsFunc(o.entries, isProvisional) {
			continue
		}
		dropped, err := r.deletedBetween(ctx, tip, old)
		if err != nil {
			return err
		}
		rewritten, err := r.deletedBetween(ctx, old, tip)
		if err != nil {
			return err
		}
		for _, entry := range o.entries {
			retiredHere := from == fromBranch || entry.WaitsOn == r.sources.checkedOut
			if entry.Provisional && retiredHere && dropped[entry.Path] && !rewritten[entry.Path] {
				entry.Retired = false
				entry.Provisional = false
			}
		}
	}
	return nil
}

// deletedBetween lists the change files that some commit after old, up to tip, deleted.
func (s *Store) deletedBetween(ctx context.Context, old, tip repo.Hash) (map[schema.ChangePath]bool, error) {
	args := []string{"rev-list", "--full-history", "--no-merges", "--ignore-missing", string(tip)}
	if old != "" {
		args = append(args, "^"+string(old))
	}
	// Plumbing, since the person's config changes what `git log` prints.
	commits, err := s.repo.Git(ctx, append(args, "--", schema.ChangesDir)...)
	if commits == "" || err != nil {
		return nil, err
	}
	names, err := s.repo.Run(ctx, repo.Command{
		Args:  []string{"diff-tree", "--stdin", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=D", "--", schema.ChangesDir},
		Stdin: []byte(commits + "\n"),
	})
	deleted := map[schema.ChangePath]bool{}
	for name := range strings.SplitSeq(names, "\x00") {
		deleted[schema.ChangePath(name)] = true
	}
	return deleted, err
}
