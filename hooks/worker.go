package hooks

import (
	"context"

	"kangentic/hooks/internal/worker"
)

// Work says what a worker serves, and how.
type Work = worker.Work

// RunWorker claims ready cards and runs them, one at a time, until ctx ends.
func RunWorker(ctx context.Context, options Options, work Work) error {
	return worker.Run(ctx, options, work)
}
