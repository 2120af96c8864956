package hooks

import (
	"context"

	"kangentic/hooks/internal/feedback"
	"kangentic/hooks/internal/threads"
	"kangentic/hooks/internal/view"
)

// Thread is a discussion of some lines of a task's work, placed where those lines are now.
type Thread = view.Thread

// ThreadComment is one remark in a thread.
type ThreadComment = view.ThreadComment

// LineComment opens a thread.
type LineComment = threads.LineComment

// ThreadMark resolves or reopens threads.
type ThreadMark = threads.Mark

// ReviewSending says what of a review to send.
type ReviewSending = feedback.SendOptions

// SentReview says what was sent, and to whom.
type SentReview = feedback.SentReview

// Threads holds the operations on the threads of a code review. A thread is named by the start of its id.
type Threads struct {
	room     *threads.Service
	feedback *feedback.Service
}

// Threads returns the operations on the threads of a code review.
func (p *Project) Threads() Threads {
	return Threads{room: p.rooms.Threads, feedback: p.rooms.Feedback}
}

// List returns a task's threads, resolved ones too, by file and line.
func (t Threads) List(ctx context.Context, task string) ([]Thread, error) {
	return t.room.List(ctx, task)
}

// Comment opens a thread on some lines of a task's work, committed or not. No agent is told of it.
func (t Threads) Comment(ctx context.Context, task string, comment LineComment) (Thread, error) {
	return t.room.Comment(ctx, task, comment)
}

// Reply adds a comment to a thread. No agent is told of it.
func (t Threads) Reply(ctx context.Context, task, thread, text string) (Thread, error) {
	return t.room.Reply(ctx, task, thread, text)
}

// Mark resolves or reopens threads, all of them or none, and returns them.
func (t Threads) Mark(ctx context.Context, task string, mark ThreadMark) ([]Thread, error) {
	return t.room.Mark(ctx, task, mark)
}

// Send gives the agent that wrote a task's work the open threads that hold something new, as one message. That may
// resume it, and move the card back to where it worked. It also finishes the person's review of the diff.
func (t Threads) Send(ctx context.Context, task string, sending ReviewSending) (SentReview, error) {
	return t.feedback.Send(ctx, task, sending)
}

// OpenThreadsFirst returns the open threads and then the resolved ones, each in their order.
func OpenThreadsFirst(threads []Thread) []Thread { return view.OpenFirst(threads) }

// CountThreads says how many threads are open, unsent and resolved.
func CountThreads(threads []Thread) string { return view.CountThreads(threads) }
