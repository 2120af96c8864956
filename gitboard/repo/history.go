package repo

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Divergence says how two commits relate.
type Divergence struct {
	// Ahead counts the commits that only the first reaches, and Behind those that only the second does.
	Ahead, Behind int
	// MergeBase is their newest common ancestor; empty for unrelated histories.
	MergeBase Hash
}

type reach uint8

const (
	fromOurs reach = 1 << iota
	fromTheirs
	belowCommon // an ancestor of a common ancestor, so never the merge base
	fromBoth    = fromOurs | fromTheirs
)

// clockSkew is how far, in seconds, a parent may be dated after its child. Past
// that the counts can come out too high, which errs towards keeping a branch.
const clockSkew = 24 * 60 * 60

type visit struct {
	Commit
	hash  Hash
	reach reach
}

type walk struct {
	repo    *Repo
	visits  map[Hash]*visit
	queue   []*visit // oldest first
	shallow string
}

// Compare walks back from both commits, newest first, and stops once only
// shared history is left. go-git's own MergeBase reads the whole history.
func (r *Repo) Compare(ours, theirs Hash) (Divergence, error) {
	if ours == theirs {
		return Divergence{MergeBase: ours}, nil
	}
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow")) // only a shallow clone has one
	w := walk{repo: r, visits: map[Hash]*visit{}, shallow: string(shallow)}
	if err := cmp.Or(w.mark(ours, fromOurs), w.mark(theirs, fromTheirs)); err != nil {
		return Divergence{}, err
	}
	for oldestUnshared := int64(math.MaxInt64); len(w.queue) > 0; {
		next := w.queue[len(w.queue)-1]
		if next.time < oldestUnshared-clockSkew && !slices.ContainsFunc(w.queue, func(v *visit) bool { return v.reach&belowCommon == 0 }) {
			break
		}
		w.queue = w.queue[:len(w.queue)-1]
		inherited := next.reach
		if inherited&fromBoth == fromBoth {
			inherited |= belowCommon
		} else {
			oldestUnshared = min(oldestUnshared, next.time)
		}
		for _, parent := range next.Parents {
			if err := w.mark(parent, inherited); err != nil {
				return Divergence{}, err
			}
		}
	}
	return w.result(), nil
}

func (w *walk) mark(hash Hash, from reach) error {
	v := w.visits[hash]
	if v == nil {
		commit, err := w.repo.Commit(hash)
		if err != nil {
			return err
		}
		if strings.Contains(w.shallow, string(hash)) {
			commit.Parents = nil
		}
		v = &visit{Commit: commit, hash: hash}
		w.visits[hash] = v
	}
	if v.reach|from != v.reach {
		v.reach |= from
		at, _ := slices.BinarySearchFunc(w.queue, v, func(a, b *visit) int { return cmp.Compare(a.time, b.time) })
		w.queue = slices.Insert(w.queue, at, v)
	}
	return nil
}

func (w *walk) result() Divergence {
	var d Divergence
	var base *visit
	for _, v := range w.visits {
		switch v.reach {
		case fromOurs:
			d.Ahead++
		case fromTheirs:
			d.Behind++
		case fromBoth:
			if base == nil || cmp.Or(cmp.Compare(v.time, base.time), cmp.Compare(v.hash, base.hash)) > 0 {
				base = v
				d.MergeBase = v.hash
			}
		}
	}
	return d
}
