package proc

import (
	"context"
	"errors"
	"fmt"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// SweepProcesses ends what dead supervisors have left running.
func (s *Service) SweepProcesses(ctx context.Context) {
	for _, name := range s.processNames() {
		swept, err := s.processStore(name).Sweep()
		for _, record := range swept {
			if record.Process != nil {
				err = errors.Join(err, s.AnnounceEnd(ctx, name, record))
			}
		}
		s.Notices.Warn(err)
	}
}

// AnnounceEnd tells the person of a process that has ended by itself.
func (s *Service) AnnounceEnd(ctx context.Context, name ProcessName, record session.Record) error {
	process := processOf(name, record)
	var card gitboard.Card
	readErr := s.Board.View(ctx, func(b *gitboard.Board) error {
		card, _ = b.Card(process.Task)
		return nil
	})
	body := fmt.Sprintf("Process %s has ended: %s. %s shows its output.", name, process.Reason, schema.OpProcLogs.On(process.Task, string(name)))
	return errors.Join(readErr, s.Inbox.Raise(ctx, process.Task, automation.CauseProcess, card.Title, body))
}
