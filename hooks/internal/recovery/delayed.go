package recovery

import (
	"context"
	"errors"

	"kangentic/adapters/selfcall"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// restartDelayed starts again the processes that gave up because they could not read the board.
func (s *Service) restartDelayed(ctx context.Context, pending map[local.Work][]schema.TaskID) error {
	if len(pending[local.UnhandledTurn]) == 0 && len(pending[local.UnfinishedHandover]) == 0 {
		return nil
	}
	// Those processes recover too, and would otherwise start each other for as long as the trouble lasts.
	if err := s.Board.CheckReadable(ctx); err != nil {
		return err
	}
	var failures []error
	for _, id := range pending[local.UnhandledTurn] {
		failures = append(failures, s.restartTurnEnds(id))
	}
	for _, id := range pending[local.UnfinishedHandover] {
		failures = append(failures, s.restartHandover(id))
	}
	return errors.Join(failures...)
}

func (s *Service) restartTurnEnds(id schema.TaskID) error {
	turnEnds := local.Reactions{Home: s.Clone.Home, Task: id, Lane: local.TurnLane, Detach: s.Detach}
	busy, err := turnEnds.Busy()
	if busy || err != nil {
		return err
	}
	return s.Pending.Remove(local.UnhandledTurn, id)
}

// restartHandover drops the note first, or the new process would find it and start another.
func (s *Service) restartHandover(id schema.TaskID) error {
	if err := s.Pending.Remove(local.UnfinishedHandover, id); err != nil {
		return err
	}
	return s.Detach(selfcall.Finish{Board: s.Clone.Home, Task: id})
}
