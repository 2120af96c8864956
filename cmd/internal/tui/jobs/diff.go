package jobs

import (
	"context"

	"kangentic/hooks"
	"kangentic/schema"
)

// MarkViewed marks a file of a task's diff as read, or takes that back.
func MarkViewed(task schema.TaskID, mark hooks.ViewedMark) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Diffs().Mark(ctx, string(task), mark)
		return "", err
	}
	return Job{Key: "viewed", Do: do}
}

// FinishReview records that the person has reviewed the diff that had a span.
func FinishReview(task schema.TaskID, seen hooks.DiffSpan) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Diffs().FinishReview(ctx, string(task), seen)
		return "The review is done. i shows only what changes from now on.", err
	}
	return Job{Key: string(task), Do: do}
}

// CommentOnLines opens a thread.
func CommentOnLines(task schema.TaskID, comment hooks.LineComment) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Threads().Comment(ctx, string(task), comment)
		return "Saved. s sends your comments to the agent.", err
	}
	return Job{Key: string(task), Do: do}
}

// Reply adds a comment to a thread.
func Reply(task schema.TaskID, thread *hooks.Thread, text string) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Threads().Reply(ctx, string(task), string(thread.ID), text)
		return "", err
	}
	return Job{Key: string(task), Do: do}
}

// MarkThread resolves or reopens a thread.
func MarkThread(task schema.TaskID, thread *hooks.Thread, resolved bool) Job {
	mark := hooks.ThreadMark{Threads: []string{string(thread.ID)}, Resolved: resolved}
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Threads().Mark(ctx, string(task), mark)
		return "", err
	}
	return Job{Key: string(task), Do: do}
}
