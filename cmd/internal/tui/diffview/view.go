// Package diffview is the live board's full-screen diff of one task, with the threads of its review.
//
// The diff is a list of sections, one for each file. A section's rows are laid out only once they are needed, and a
// place names a section and a row in it. So the size of a change costs nothing until the reader gets there.
package diffview

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/hooks"
	"kangentic/schema"
)

// Parts are what the view shares with the rest of the live board.
type Parts struct {
	Canvas  *canvas.Canvas
	Queue   *jobs.Queue
	Dialogs *dialog.Slot
	Notice  dialog.Notifier
	// Close gives the window back.
	Close func()
}

// View shows the diff of one task.
type View struct {
	Parts
	loader loader

	// title names the task until its diff has come.
	title string
	// diff is nil until the first load succeeds. problem says why the latest failed.
	diff    *hooks.TaskDiff
	threads []hooks.Thread
	problem string

	doc    *document
	window window

	inList  bool
	listTop int
	search  search
	// composer is the last comment that was opened, and draft the text of one that could not be saved.
	composer *composer
	draft    string
}

// New returns a view of a task in the project around dir.
func New(ctx context.Context, dir string, parts Parts, task schema.TaskID, title string) *View {
	v := &View{Parts: parts, title: title, loader: newLoader(ctx, dir, task)}
	v.doc = newDocument(&v.Canvas.Theme)
	v.window = window{doc: v.doc, height: 1}
	return v
}

// Stop ends the view's loads.
func (v *View) Stop() { v.loader.stop() }

// MarkStale says that the board has changed, so that the threads are read again.
func (v *View) MarkStale() { v.loader.stale = true }

// Awaiting reports whether keys should wait, since what they act on has not come yet.
func (v *View) Awaiting() bool { return v.loader.awaited }

// Load returns the command that reads what the view lacks, or nil.
func (v *View) Load() tea.Cmd { return v.loader.start() }

// Take takes in what a load has sent, and returns the command that waits for the next.
func (v *View) Take(msg Message) tea.Cmd {
	isWanted, next := v.loader.finish(msg)
	if !isWanted {
		return next
	}
	if msg.err != nil {
		v.problem = msg.err.Error()
		return next
	}
	v.problem = ""
	if msg.diff == nil && !msg.hasThreads {
		return next
	}
	if msg.diff != nil {
		v.diff = msg.diff
	}
	v.threads = msg.threads
	v.window.keepingPlace(func() { v.doc.fill(v.diff, v.threads) })
	return next
}

// start runs a job that changes what the view shows. Loads are void until it has ended.
func (v *View) start(job jobs.Job) tea.Cmd {
	v.loader.changing++
	then := job.Then
	job.Then = func(err error) {
		v.loader.changing--
		v.loader.reload()
		if then != nil {
			then(err)
		}
	}
	return v.Queue.Start(job)
}

// startAndAwait is start for a job whose effect the next key may need, such as a new thread. Keys do not wait while
// an earlier job, which may be a slow one, holds it up.
func (v *View) startAndAwait(job jobs.Job) tea.Cmd {
	if v.loader.changing > 0 || !v.Queue.Busy() {
		v.loader.awaited = true
	}
	return v.start(job)
}

// restAfter keeps the looks at a worktree to a small share of the time, however large the repository is.
func restAfter(took time.Duration) time.Duration {
	return min(max(10*took, 500*time.Millisecond), 5*time.Second)
}
