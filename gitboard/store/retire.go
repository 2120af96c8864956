package store

import (
	"context"
	"slices"

	"kangentic/gitboard/internal/removal"
	"kangentic/gitboard/repo"
)

// retire tells a revert from a force-push. Both take a file off a branch, but
// only a revert leaves a commit that deleted it, and only then must it not be sent again.
func (r *refresher) retire(ctx context.Context, o *outbox) error {
	before := make([]outboxEntry, len(o.entries))
	for i, entry := range o.entries {
		before[i] = *entry
	}
	for _, entry := range o.entries {
		if r.regained[entry.Path] {
			entry.Retired = false
			entry.Provisional = false
		}
		if entry.WaitsOn != "" && r.peek(entry.Path).isIn(r.now.sources.shared) {
			entry.WaitsOn = "" // it has landed, so it needs no second review
		}
	}
	for from := range sourceCount {
		if err := r.retireDeleted(ctx, o, from); err != nil {
			return err
		}
	}
	for _, from := range []source{fromBranch, fromHead} {
		if err := r.reinstate(ctx, o, from); err != nil {
			return err
		}
	}
	r.noteSent(o)
	if o.hasProvisional() {
		r.cache.put(stateBucket, provisionalKey, nil)
	} else {
		r.cache.remove(stateBucket, provisionalKey)
	}
	if slices.EqualFunc(before, o.entries, func(old outboxEntry, entry *outboxEntry) bool { return old == *entry }) {
		return nil
	}
	return o.save()
}

// retireDeleted retires the files that a source's new commits deleted.
func (r *refresher) retireDeleted(ctx context.Context, o *outbox, from source) error {
	old := r.old.sources.tips[from]
	tip := r.now.sources.tips[from]
	if tip == "" || tip == old {
		return nil
	}
	var candidates []*outboxEntry
	for _, entry := range o.entries {
		if r.mayRetire(entry, from) {
			candidates = append(candidates, entry)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	deleted, err := r.deletedBetween(ctx, old, tip)
	if err != nil {
		return err
	}
	if len(deleted) == 0 {
		return nil
	}
	ledger, err := readLedger(r.home)
	if err != nil {
		return err
	}
	history := removal.In(r.repo)
	for _, entry := range candidates {
		file, gone := deleted[string(entry.Path)]
		if !gone || ledger.hasRecovered(ctx, history, file) {
			continue
		}
		entry.Retired = true
		entry.Provisional = from != fromUpstream
		if !file.Moved {
			ledger.Retired[file.Path] = file
		}
	}
	return ledger.save()
}

// mayRetire reports whether a commit of that source would retire the entry, if it had deleted the file.
func (r *refresher) mayRetire(entry *outboxEntry, from source) bool {
	now := &r.now.sources
	confirms := entry.Provisional && from == fromUpstream
	if entry.Retired && !confirms {
		return false
	}
	file := r.peek(entry.Path)
	if file.isIn(from) || file.isIn(now.shared) {
		return false
	}
	if from == fromHead {
		// Another branch has a say only about the files that wait on it, and that the board branch lacks.
		waitsHere := entry.WaitsOn == now.checkedOut && now.tips[fromHead] != now.tips[fromBranch]
		return waitsHere && !file.isIn(fromBranch)
	}
	return true
}

// reinstate takes a file back when a reset or a rebase has dropped the unpushed commit that deleted it.
func (r *refresher) reinstate(ctx context.Context, o *outbox, from source) error {
	old := r.old.sources.tips[from]
	tip := r.now.sources.tips[from]
	if old == "" || tip == "" || old == tip || !o.hasProvisional() {
		return nil
	}
	checkedOut := r.now.sources.checkedOut
	switched := checkedOut != r.old.sources.checkedOut || checkedOut == detachedHead
	if from == fromHead && switched {
		return nil // the commit is still on the branch that the person has left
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
		retiredHere := from == fromBranch || entry.WaitsOn == checkedOut
		_, wasDropped := dropped[string(entry.Path)]
		_, wasRewritten := rewritten[string(entry.Path)]
		if entry.Provisional && retiredHere && wasDropped && !wasRewritten {
			entry.Retired = false
			entry.Provisional = false
		}
	}
	return nil
}

// deletedBetween lists the files that some commit after old, up to tip, deleted.
func (r *refresher) deletedBetween(ctx context.Context, old, tip repo.Hash) (map[string]removal.File, error) {
	return removal.In(r.repo).Between(ctx, old, tip)
}
