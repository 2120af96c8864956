package removal

import (
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// additions are the change files that one commit added. Git's own search for renames will not do: it goes by
// likeness, and all change files are alike.
type additions struct {
	repo  *repo.Repo
	blobs map[repo.Hash]bool
	// events is read when it is first needed.
	events map[schema.EventID]bool
}

func (h History) addedBy(hash repo.Hash) (*additions, error) {
	commit, err := h.repo.Commit(hash)
	if err != nil {
		return nil, err
	}
	before, err := h.repo.Lookup(commit.Parents[0], h.home.ChangesDir())
	if err != nil {
		return nil, err
	}
	after, err := h.repo.Lookup(hash, h.home.ChangesDir())
	added := &additions{repo: h.repo, blobs: map[repo.Hash]bool{}}
	if !after.IsTree() || err != nil {
		return added, err
	}
	if !before.IsTree() {
		before = repo.Entry{}
	}
	changed, err := h.repo.DiffTrees(before.Hash, after.Hash)
	for name, blob := range changed {
		if blob != "" && strings.HasSuffix(name, ".yaml") {
			added.blobs[blob] = true
		}
	}
	return added, err
}

// hold reports whether the added files have all the events of a removed one.
func (a *additions) hold(removed repo.Hash) bool {
	if len(a.blobs) == 0 || a.blobs[removed] {
		return a.blobs[removed]
	}
	if a.events == nil {
		a.events = map[schema.EventID]bool{}
		for blob := range a.blobs {
			for _, e := range a.read(blob) {
				a.events[e.ID] = true
			}
		}
	}
	events := a.read(removed)
	return len(events) > 0 && !slices.ContainsFunc(events, func(e schema.Event) bool { return !a.events[e.ID] })
}

// read gives no events for a file that cannot be read, so that nothing counts as moved without proof.
func (a *additions) read(blob repo.Hash) []schema.Event {
	content, _ := a.repo.Blob(blob, schema.MaxChangeFileBytes)
	events, _ := schema.ReadChangeFile(content)
	return events
}
