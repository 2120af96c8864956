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

// reach says from which of the two commits a commit can be reached.
type reach uint8

const (
	fromOurs reach = 1 << iota
	fromTheirs
	belowCommon // an ancestor of a common ancestor, so never the merge base
	fromBoth    = fromOurs | fromTheirs
)

func (r reach) has(other reach) bool { return r&other == other }

// clockSkew is how far, in seconds, a parent may be dated after its child. Past
// that the counts can come out too high, which errs towards keeping a branch.
const clockSkew = 24 * 60 * 60

type visit struct {
	commit Commit
	hash   Hash
	reach  reach
}

func byTime(a, b *visit) int { return cmp.Compare(a.commit.time, b.commit.time) }

// isNewerThan breaks a tie by the hash, so that the answer does not depend on a map's order.
func (v *visit) isNewerThan(other *visit) bool {
	if v.commit.time != other.commit.time {
		return v.commit.time > other.commit.time
	}
	return v.hash > other.hash
}

// walk is one run of Compare.
type walk struct {
	repo   *Repo
	visits map[Hash]*visit
	queue  []*visit // oldest first
	// shallow lists the commits whose parents a shallow clone lacks.
	shallow string
	// oldestUnshared is the time of the oldest commit so far that only one side reaches.
	oldestUnshared int64
}

// Compare walks back from both commits, newest first, and stops once only
// shared history is left. go-git's own MergeBase reads the whole history.
func (r *Repo) Compare(ours, theirs Hash) (Divergence, error) {
	if ours == theirs {
		return Divergence{MergeBase: ours}, nil
	}
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow")) // only a shallow clone has one
	w := walk{repo: r, visits: map[Hash]*visit{}, shallow: string(shallow), oldestUnshared: math.MaxInt64}
	if err := w.mark(ours, fromOurs); err != nil {
		return Divergence{}, err
	}
	if err := w.mark(theirs, fromTheirs); err != nil {
		return Divergence{}, err
	}
	for !w.done() {
		if err := w.step(); err != nil {
			return Divergence{}, err
		}
	}
	return w.result(), nil
}

// done is true once all the queued commits are shared, and too old to lead to one that counts as unshared.
func (w *walk) done() bool {
	if len(w.queue) == 0 {
		return true
	}
	newest := w.queue[len(w.queue)-1]
	if newest.commit.time >= w.oldestUnshared-clockSkew {
		return false
	}
	for _, v := range w.queue {
		if !v.reach.has(belowCommon) {
			return false
		}
	}
	return true
}

// step passes the newest queued commit's reach on to its parents.
func (w *walk) step() error {
	next := w.queue[len(w.queue)-1]
	w.queue = w.queue[:len(w.queue)-1]
	inherited := next.reach
	if inherited.has(fromBoth) {
		inherited |= belowCommon
	} else {
		w.oldestUnshared = min(w.oldestUnshared, next.commit.time)
	}
	for _, parent := range next.commit.Parents {
		if err := w.mark(parent, inherited); err != nil {
			return err
		}
	}
	return nil
}

// mark adds to a commit's reach, and queues the commit if that is news.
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
		v = &visit{commit: commit, hash: hash}
		w.visits[hash] = v
	}
	if v.reach.has(from) {
		return nil
	}
	v.reach |= from
	at, _ := slices.BinarySearchFunc(w.queue, v, byTime)
	w.queue = slices.Insert(w.queue, at, v)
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
			if base == nil || v.isNewerThan(base) {
				base = v
				d.MergeBase = v.hash
			}
		}
	}
	return d
}
