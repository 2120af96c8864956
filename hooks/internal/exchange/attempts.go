package exchange

import (
	"cmp"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// readAttempts takes the keys that say which task this one tries, and which attempt was picked. The others follow.
func readAttempts(t *task, f *fields) {
	key, value := f.take("attempts")
	if _, isObject := value.(map[string]any); !isObject {
		return // another tool may count something by that name
	}
	f.within(key, value, "", func(inner *fields) {
		t.Attempts.Of = schema.TaskID(inner.text("of"))
		t.Attempts.Picked = schema.TaskID(inner.text("picked"))
	})
}

// joinAttempts ties the imported attempts to their originals, once all are in the draft.
func joinAttempts(d *gitboard.Draft, fresh []*task, warn warnings) error {
	oldestFirst := slices.SortedStableFunc(slices.Values(fresh), func(a, b *task) int {
		return cmp.Compare(a.CreatedAt.UnixMilli(), b.CreatedAt.UnixMilli())
	})
	for _, t := range oldestFirst {
		if t.Attempts.Of == "" || !d.Current(t.ID).Attempts.IsZero() {
			continue
		}
		original := d.Current(t.Attempts.Of)
		if original == nil || original.Deleted || original.IsWorkflow() || original.ID == t.ID || original.Attempts.Original != "" {
			warn.add("an attempt at a task that is not there becomes an ordinary task", t.where)
			continue
		}
		if err := d.AddAttempt(original.ID, t.ID); err != nil {
			return err
		}
		// A pick that this board has made stands.
		if t.Attempts.Picked == t.ID && original.Attempts.Picked == "" {
			if err := d.SetPicked(original.ID, t.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
