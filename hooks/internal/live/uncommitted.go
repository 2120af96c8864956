package live

import (
	"context"
	"os"
	"sync"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/status"
	"kangentic/schema"
	"kangentic/worktrees"
)

// countLife is how long a count of uncommitted files is trusted, if nothing shows that it has changed.
const countLife = 5 * time.Second

// uncommitted counts the cards' uncommitted files. That takes a run of git for each, so it does so between looks,
// one worktree at a time, and no look waits for it.
type uncommitted struct {
	// stop ends the counting for good.
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	// usingGit is taken before mutex.
	usingGit sync.Mutex

	mutex  sync.Mutex
	counts map[schema.TaskID]*fileCount
	due    []*fileCount
	// outdated ends once a count differs from what the last look showed.
	outdated context.Context
	outdate  context.CancelFunc
}

// fileCount is the count of one worktree.
type fileCount struct {
	files  int
	signs  countSigns
	at     time.Time
	queued bool
}

// countSigns are cheap to read, and change when the count is likely to.
type countSigns struct {
	worktree                 string
	session                  schema.SessionState
	tip                      repo.Hash
	sessionSince, indexSince int64
}

func newUncommitted() *uncommitted {
	u := &uncommitted{}
	u.ctx, u.stop = context.WithCancel(context.Background())
	u.outdated, u.outdate = context.WithCancel(context.Background())
	return u
}

func (u *uncommitted) close() {
	u.stop()
	u.workers.Wait()
}

// fill gives the cards the counts that are known, and notes which are due.
func (u *uncommitted) fill(git *repo.Repo, cards map[schema.TaskID]*status.Card) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	kept := map[schema.TaskID]*fileCount{}
	for id, card := range cards {
		if card.Worktree == "" || isMidTurn(card) {
			continue
		}
		count := u.counts[id]
		if count == nil {
			count = &fileCount{}
		}
		signs := signsOf(git, card)
		if !count.queued && (signs != count.signs || time.Since(count.at) > countLife) {
			count.queued = true
			u.due = append(u.due, count)
		}
		count.signs = signs
		card.Uncommitted = count.files
		kept[id] = count
	}
	u.counts = kept
}

func isMidTurn(card *status.Card) bool {
	if card.Session == nil {
		return false
	}
	state := card.Session.State
	return state == schema.SessionStarting || state == schema.SessionRunning || state == schema.SessionWaiting
}

// signsOf leaves out what it cannot read, since countLife makes up for that.
func signsOf(git *repo.Repo, card *status.Card) countSigns {
	signs := countSigns{worktree: card.Worktree}
	if card.Session != nil {
		signs.session = card.Session.State
		signs.sessionSince = card.Session.Since.UnixNano()
	}
	if card.Branch.Valid() {
		signs.tip, _ = git.Resolve(repo.BranchRef(card.Branch))
	}
	if index, err := os.Stat(worktrees.IndexFile(card.Worktree)); err == nil {
		signs.indexSince = index.ModTime().UnixNano()
	}
	return signs
}

// beginLook is for a look that is about to read the counts, or to fail.
func (u *uncommitted) beginLook() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.outdate()
	u.outdated, u.outdate = context.WithCancel(context.Background())
}

// start begins the counts that are due. What it returns ends when a new look would show another count.
func (u *uncommitted) start() context.Context {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for _, count := range u.due {
		u.workers.Go(func() { u.recount(count) })
	}
	u.due = nil
	return u.outdated
}

func (u *uncommitted) recount(count *fileCount) {
	u.usingGit.Lock()
	defer u.usingGit.Unlock()
	if u.ctx.Err() != nil {
		return
	}
	u.mutex.Lock()
	count.queued = false
	count.at = time.Now()
	worktree := count.signs.worktree
	u.mutex.Unlock()

	files, _ := worktrees.UncommittedIn(u.ctx, worktree) // a worktree that has just gone gets no badge

	u.mutex.Lock()
	defer u.mutex.Unlock()
	count.at = time.Now()
	if files != count.files {
		count.files = files
		u.outdate()
	}
}
