package jobs

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// StartAttempts starts attempts at a task.
func StartAttempts(request hooks.NewAttempts) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		started, err := p.Attempts().Start(ctx, request)
		return fmt.Sprintf("Started %s. C compares them.", gitboard.Count(len(started), "attempt")), err
	}
	return Job{Key: request.Task, Do: do}
}

// CompareAttempts reads a task's attempts, and calls show with them.
func CompareAttempts(task schema.TaskID, show func(hooks.Comparison, error)) Job {
	return comparing(string(task), show, func(ctx context.Context, attempts hooks.Attempts) (hooks.Comparison, error) {
		return attempts.Compare(ctx, string(task))
	})
}

// VerifyAttempts is CompareAttempts after the checks that have no result. No job on a card waits for it.
func VerifyAttempts(task schema.TaskID, show func(hooks.Comparison, error)) Job {
	return comparing("verify "+string(task), show, func(ctx context.Context, attempts hooks.Attempts) (hooks.Comparison, error) {
		return attempts.Verify(ctx, string(task), nil)
	})
}

func comparing(
	key string, show func(hooks.Comparison, error), read func(context.Context, hooks.Attempts) (hooks.Comparison, error),
) Job {
	var comparison hooks.Comparison
	do := func(ctx context.Context, p *hooks.Project) (said string, err error) {
		comparison, err = read(ctx, p.Attempts())
		return "", err
	}
	return Job{Key: key, Do: do, Then: func(err error) { show(comparison, err) }}
}

// PickAttempt keeps an attempt, and retires the others.
func PickAttempt(attempt schema.TaskID) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		pick, err := p.Attempts().Pick(ctx, string(attempt))
		retired := gitboard.Count(len(pick.Retired), "attempt")
		return fmt.Sprintf("Picked %s, and retired %s. u takes that back.", pick.Picked.ShortID, retired), err
	}
	return Job{Key: string(attempt), Do: do}
}
