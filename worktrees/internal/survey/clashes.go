package survey

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Contender is work that may conflict with other work for the same base.
type Contender struct {
	*Finding
	// Finished work is compared only with work that is not.
	Finished bool
}

// Clash is a conflict with another contender.
type Clash struct {
	// Other is that contender's index.
	Other int
	// Files is shared with other clashes, and must not be changed.
	Files []string
}

// CanClash reports whether this clone has commits of the work, which the base lacks and which change something.
func (f *Finding) CanClash() bool {
	return f.State.IsOutstanding() && f.State != schema.WorkUnknown && f.Files > 0
}

// ConflictFiles lists the files in which the work conflicts with its base.
func (f *Finding) ConflictFiles() []string { return splitPaths(f.conflicts) }

// Clashes returns the conflicts of each contender, in the order of the contenders. It tries only the pairs that change a
// common file, and each pair of commits only once.
func Clashes(ctx context.Context, git *repo.Repo, base schema.Branch, contenders []Contender) ([][]Clash, error) {
	if len(contenders) < 2 {
		return make([][]Clash, len(contenders)), nil
	}
	file := git.Home().ClashCache(base)
	table := readClashTable(file)
	keys := make([]entrantKey, len(contenders))
	for i, c := range contenders {
		keys[i] = entrantKey{span: span{from: c.start(), to: c.Tip}, finished: c.Finished}
	}
	if !table.hasAll(keys) {
		table.keepOnly(keys)
		if err := table.admit(ctx, git, keys); err != nil {
			return nil, err
		}
		table.save(file)
	}
	return table.clashesOf(keys), nil
}

// admit adds the work that the table lacks, and tries it against all the rest.
func (t *clashTable) admit(ctx context.Context, git *repo.Repo, keys []entrantKey) error {
	defer git.Close() // a partial clone may have fetched a pack
	known := len(t.entrants)
	var changes []*change
	for _, key := range keys {
		if _, has := t.index[key]; !has {
			t.add(entrant{entrantKey: key})
			changes = append(changes, &change{span: key.span})
		}
	}
	if err := readChanges(ctx, git, changes); err != nil {
		return err
	}
	for i, c := range changes {
		t.entrants[known+i].paths = joinPaths(c.paths)
	}

	paths := make([]map[string]bool, len(t.entrants))
	for i, e := range t.entrants {
		paths[i] = setOf(splitPaths(e.paths))
	}
	var pairs []clashPair
	var trials []*trial
	for second := known; second < len(t.entrants); second++ {
		for first := range second {
			a := t.entrants[first]
			b := t.entrants[second]
			if (!a.finished || !b.finished) && overlap(paths[first], paths[second]) {
				pairs = append(pairs, clashPair{first: first, second: second})
				trials = append(trials, &trial{into: a.to, tip: b.to})
			}
		}
	}
	if err := tryMerges(ctx, git, trials); err != nil {
		return err
	}
	for i, pair := range pairs {
		files := trials[i].conflicts
		if t.entrants[pair.first].from != t.entrants[pair.second].from {
			// A conflict in a file that only one of them changes is with the base, which the other has more of.
			files = slices.DeleteFunc(files, func(path string) bool { return !paths[pair.first][path] || !paths[pair.second][path] })
		}
		if len(files) > 0 {
			t.addPair(pair, joinPaths(files))
		}
	}
	return nil
}

// clashesOf allows for two contenders at the same commit, which share an entrant.
func (t *clashTable) clashesOf(keys []entrantKey) [][]Clash {
	lists := make([][]string, len(t.fileLists))
	for i, joined := range t.fileLists {
		lists[i] = splitPaths(joined)
	}
	count := len(t.entrants)
	// between holds, for two entrants, one more than the index of their files, or 0 if they do not conflict.
	between := make([]int32, count*count)
	for _, pair := range t.pairs {
		between[pair.first*count+pair.second] = int32(pair.files) + 1
		between[pair.second*count+pair.first] = int32(pair.files) + 1
	}
	entrantOf := make([]int, len(keys))
	for i, key := range keys {
		entrantOf[i] = t.index[key]
	}
	clashes := make([][]Clash, len(keys))
	all := make([]Clash, 0, 2*len(t.pairs))
	for i := range keys {
		start := len(all)
		for other := range keys {
			if files := between[entrantOf[i]*count+entrantOf[other]]; files > 0 {
				all = append(all, Clash{Other: other, Files: lists[files-1]})
			}
		}
		clashes[i] = slices.Clip(all[start:])
	}
	return clashes
}

func overlap(a, b map[string]bool) bool {
	if len(a) > len(b) {
		return overlap(b, a)
	}
	for path := range a {
		if b[path] {
			return true
		}
	}
	return false
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// joinPaths makes one text of a list, which is then cheap to store, to compare and to pass over.
func joinPaths(paths []string) string { return strings.Join(paths, "\x00") }

func splitPaths(joined string) []string {
	if joined == "" {
		return nil
	}
	return strings.Split(joined, "\x00")
}
