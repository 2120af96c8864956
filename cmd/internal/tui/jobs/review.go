package jobs

import (
	"context"

	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
	"kangentic/schema"
)

// SendReview gives a task's agent what is new in its open threads. seen is the diff that was read, and may be empty.
func SendReview(task schema.TaskID, seen hooks.DiffSpan) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		sent, err := p.Threads().Send(ctx, string(task), hooks.ReviewSending{Seen: seen})
		return outcome.OfReview(sent), err
	}
	return Job{Key: string(task), Do: do}
}
