package diffview

import (
	"context"
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
	"kangentic/schema"
)

// loader reads the diff beside the screen, one load at a time. An agent's edits touch no file that the board watches,
// so it also looks again after each rest.
type loader struct {
	ctx  context.Context
	stop context.CancelFunc
	query

	// serial numbers the loads and rests. The messages of any but the latest are ignored.
	serial  int
	running bool
	// stale asks for the threads again, and due for a look at the worktree.
	stale, due bool
	// void is set when the running load no longer answers the query.
	void bool
	// changing counts the jobs whose effect a load could miss.
	changing int
	// awaited is set from a change of the query until its answer.
	awaited bool
}

// query is what to read.
type query struct {
	dir         string
	task        schema.TaskID
	sinceReview bool
	// whole has the paths of the files that show all their lines.
	whole map[string]bool
	// stamp is that of the diff on the screen. It is empty to read the diff in any case.
	stamp hooks.DiffStamp
}

// Message is for View.Take. It ends a load or a rest.
type Message struct {
	from   *loader
	serial int
	isRest bool
	took   time.Duration

	// diff is nil if it has not changed.
	diff       *hooks.TaskDiff
	threads    []hooks.Thread
	hasThreads bool
	err        error
}

func newLoader(ctx context.Context, dir string, task schema.TaskID) loader {
	ctx, stop := context.WithCancel(ctx)
	return loader{ctx: ctx, stop: stop, query: query{dir: dir, task: task, whole: map[string]bool{}}, stale: true, awaited: true}
}

// reload reads everything again.
func (l *loader) reload() {
	l.stamp = ""
	l.stale = true
	l.void = l.running
}

// await is reload for a change of the query.
func (l *loader) await() {
	l.reload()
	l.awaited = true
}

func (l *loader) start() tea.Cmd {
	if l.running || l.changing > 0 || !l.stale && !l.due {
		return nil
	}
	l.serial++
	msg := Message{from: l, serial: l.serial, hasThreads: l.stale}
	asked := l.query
	asked.whole = maps.Clone(l.whole)
	ctx := l.ctx
	l.running = true
	l.stale = false
	l.due = false
	return func() tea.Msg {
		began := time.Now()
		msg.err = asked.read(ctx, &msg)
		msg.took = time.Since(began)
		return msg
	}
}

// finish reports whether a message has something to show, and returns the next rest.
func (l *loader) finish(msg Message) (isWanted bool, rest tea.Cmd) {
	if msg.from != l || msg.serial != l.serial {
		return false, nil
	}
	if msg.isRest {
		l.due = true
		return false, nil
	}
	l.running = false
	if l.void || l.changing > 0 {
		l.void = false
		l.stale = true
		return false, nil
	}
	l.awaited = false
	switch {
	case msg.err != nil:
		l.stamp = ""
	case msg.diff != nil:
		l.stamp = msg.diff.Stamp
	}
	rested := Message{from: l, serial: l.serial, isRest: true}
	return true, tea.Tick(restAfter(msg.took), func(time.Time) tea.Msg { return rested })
}

func (q query) read(ctx context.Context, into *Message) error {
	ignore := func(schema.Notice) {} // the banners have the warnings
	p, err := hooks.Open(ctx, hooks.Options{Dir: q.dir, OnNotice: ignore})
	if err != nil {
		return err
	}
	defer p.Close()
	into.diff, err = q.readDiff(ctx, p.Diffs())
	if err != nil || into.diff == nil && !into.hasThreads {
		return err
	}
	into.threads, err = p.Threads().List(ctx, string(q.task))
	return err
}

// readDiff returns nil if the diff has not changed.
func (q query) readDiff(ctx context.Context, diffs hooks.Diffs) (*hooks.TaskDiff, error) {
	if q.stamp != "" {
		now, err := diffs.Stamp(ctx, string(q.task))
		if err != nil || now == q.stamp {
			return nil, err
		}
	}
	diff, err := diffs.Read(ctx, string(q.task), hooks.DiffRequest{SinceReview: q.sinceReview})
	if err != nil {
		return nil, err
	}
	for i := range diff.Files {
		if file := &diff.Files[i]; q.whole[file.Path] {
			file.Hunks, err = diffs.Whole(file)
			if err != nil {
				return nil, err
			}
		}
	}
	return diff, nil
}
