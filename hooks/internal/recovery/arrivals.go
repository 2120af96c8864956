package recovery

import (
	"context"
	"errors"

	"kangentic/adapters/selfcall"
	"kangentic/schema"
)

// restartArrivals starts again the checks and landings of columns whose process was killed.
func (s *Service) restartArrivals(ctx context.Context, tasks []schema.TaskID) error {
	var failures []error
	for _, id := range tasks {
		failures = append(failures, s.restartArrival(ctx, id))
	}
	return errors.Join(failures...)
}

func (s *Service) restartArrival(ctx context.Context, id schema.TaskID) error {
	if s.Locks.ArrivalIsAlive(id) {
		return nil
	}
	unlock, moveHasEnded, err := s.Locks.TryRunCheck(id)
	if !moveHasEnded {
		return err
	}
	unlock()
	if err := s.Board.CheckReadable(ctx); err != nil {
		return err
	}
	return s.Detach(selfcall.Arrive{Board: s.Clone.Home, Task: id})
}
