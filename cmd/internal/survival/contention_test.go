//go:build unix

package survival

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
)

var (
	writers = flag.Int("writers", 32, "processes that write at once")
	rounds  = flag.Int("rounds", 1, "times that they do")
)

// together runs a command for each writer, all at once, while git repacks the objects and the refs again and again.
func (c *clone) together(command func(writer int) []string) []result {
	c.t.Helper()
	var writing sync.WaitGroup
	var awaitWriters []func()
	results := make([]result, *writers)
	// A process takes longer to start than to write, so they are lined up behind the board's lock first.
	state := home.Clone{GitDir: filepath.Join(c.dir, ".git")}
	unlock, err := private.Lock(state.Board().Lock())
	check(c.t, err)
	for writer := range results {
		cmd, wait := c.start(nil, "kangentic", command(writer)...)
		ended := make(chan struct{})
		writing.Go(func() {
			defer close(ended)
			results[writer] = wait()
		})
		awaitWriters = append(awaitWriters, func() { awaitLockWait(cmd.Process, ended) })
	}
	for _, await := range awaitWriters {
		await()
	}
	stopRepacking := c.keepRepacking()
	unlock()
	writing.Wait()
	stopRepacking()
	return results
}

func (c *clone) keepRepacking() (stop func()) {
	var repacking sync.WaitGroup
	done := make(chan struct{})
	for _, args := range [][]string{{"gc", "--quiet"}, {"pack-refs", "--all"}} {
		repacking.Go(func() {
			for {
				c.try("git", args...) // each may find the other's lock
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	return func() {
		close(done)
		repacking.Wait()
	}
}

// awaitLockWait returns once a process waits for a file lock or has ended.
// It returns at once on a system that does not list its locks.
func awaitLockWait(p *os.Process, ended <-chan struct{}) {
	if p == nil {
		return // it did not start
	}
	waiting := regexp.MustCompile(fmt.Sprintf(`-> FLOCK +ADVISORY +WRITE +%d `, p.Pid))
	retry := time.NewTicker(5 * time.Millisecond)
	defer retry.Stop()
	for {
		locks, _ := os.ReadFile("/proc/locks")
		if len(locks) == 0 || waiting.Match(locks) {
			return
		}
		select {
		case <-retry.C:
		case <-ended:
			return
		}
	}
}

func TestEveryConcurrentWriteLands(t *testing.T) {
	t.Parallel()
	ann := newTeam(t).clone("ann")
	busy := ann.add("busy")
	want := ledger{{"ann", busy.ID, "created", "busy"}: 1}
	for range *rounds {
		titles := map[string]bool{}
		results := ann.together(func(writer int) []string {
			text := ann.unique("text")
			switch {
			case writer%8 == 3:
				return []string{"commit"}
			case writer%8 == 7:
				return []string{"sync"}
			case writer%2 == 0:
				want[fact{"ann", busy.ID, "commented", text}]++
				return []string{"comment", busy.ID, text}
			default:
				titles[text] = true
				return []string{"add", text}
			}
		})
		for _, r := range results {
			ann.must(r)
		}
		for _, added := range ask[[]task](ann, "list") {
			if titles[added.Title] {
				delete(titles, added.Title)
				want[fact{"ann", added.ID, "created", added.Title}]++
			}
		}
		if len(titles) > 0 {
			t.Fatalf("these tasks are lost: %v", titles)
		}
	}
	ann.kangentic("sync")
	for _, c := range []*clone{ann, ann.clone("newcomer")} {
		c.expectExactly(want)
		c.expectStatus("")
		c.expectSound()
	}
}

func TestARaceNeverExceedsAWIPLimit(t *testing.T) {
	t.Parallel()
	const limit = 3 // of Narrow
	ann := newTeam(t).clone("ann")
	lines := ""
	for range *writers {
		lines += fmt.Sprintf("{\"title\": %q}\n", ann.unique("waiting"))
	}
	ann.write("../tasks.jsonl", lines)
	ann.kangentic("import", "../tasks.jsonl")
	waiting := ask[[]task](ann, "list")
	for range *rounds {
		admitted := 0
		results := ann.together(func(writer int) []string {
			if writer%2 == 0 {
				return []string{"add", ann.unique("new"), "--column", "Narrow"}
			}
			return []string{"move", waiting[writer].ID, "Narrow"}
		})
		for _, r := range results {
			if r.err == nil {
				admitted++
			} else if !r.says("is full") {
				t.Fatal(r)
			}
		}
		inside := ask[[]task](ann, "list", "--column", "Narrow")
		if admitted != limit || len(inside) != limit {
			t.Fatalf("%d commands were admitted and %d cards are in a column of %d", admitted, len(inside), limit)
		}
		for _, card := range inside {
			ann.kangentic("move", card.ID, "Ready")
		}
	}
}

func TestCommitOutwaitsALockedRef(t *testing.T) {
	t.Parallel()
	ann := newTeam(t).clone("ann")
	ann.add("task")
	// The hook plays a `git gc` that holds the branch for longer than git would wait.
	ann.write("../hook", `#!/bin/sh
lock=.git/refs/heads/main.lock
touch $lock
(sleep 0.3; rm $lock) >/dev/null 2>&1 &
`)
	ann.must(ann.try("install", "../hook", ".git/hooks/commit-msg"))
	ann.kangentic("commit")
	ann.expectStatus("")
}
