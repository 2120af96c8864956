package codetree

import (
	"crypto/sha256"
	"encoding/binary"
	"runtime"
	"sync"
	"time"
)

// Stamp sums up the dates and sizes of some files. While it stays the same, so do they.
type Stamp [sha256.Size]byte

// fileState is what changes with a file. That of a missing file is zero.
type fileState struct {
	// Changed is a date that no program can set back, where the system has one.
	Changed, Modified, Size int64
}

// filesPerWorker is how many files are worth another goroutine.
const filesPerWorker = 500

// StampOf looks at the paths below dir without opening them. It also returns when the last of them changed.
func StampOf(dir string, paths []string) (Stamp, time.Time) {
	states := make([]fileState, len(paths))
	share := max(filesPerWorker, len(paths)/runtime.GOMAXPROCS(0)+1)
	var workers sync.WaitGroup
	for first := 0; first < len(paths); first += share {
		end := min(first+share, len(paths))
		workers.Go(func() { readStates(dir, paths[first:end], states[first:end]) })
	}
	workers.Wait()

	var newest int64
	var data []byte
	for _, state := range states {
		newest = max(newest, state.Changed)
		for _, number := range []int64{state.Changed, state.Modified, state.Size} {
			data = binary.AppendVarint(data, number)
		}
	}
	return sha256.Sum256(data), time.Unix(0, newest)
}

// IsSettled reports whether a stamp can stand for files that were read from the time began onwards. It cannot if
// one changed since, or so shortly before that a further change could get the same date.
func IsSettled(lastChange, began time.Time) bool {
	tick := 50 * time.Millisecond
	if lastChange.Nanosecond() == 0 {
		tick = 2 * time.Second // some file systems keep nothing finer
	}
	return lastChange.Add(tick).Before(began)
}
