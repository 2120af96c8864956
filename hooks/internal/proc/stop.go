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

// Stop ends a process and its descendants. One that has ended is left as it is.
func (s *Service) Stop(ctx context.Context, task string, name ProcessName) (Process, error) {
	process, err := s.find(ctx, task, name)
	if err != nil {
		return Process{}, err
	}
	if err := s.mayControl(process.Task); err != nil {
		return Process{}, err
	}
	if _, err := s.stop(ctx, process.Task, process.Name, ""); err != nil {
		return Process{}, err
	}
	return s.find(ctx, string(process.Task), process.Name)
}

// StopAll ends a task's processes. It comes before a worktree's files are saved, so that nothing is still writing them.
func (s *Service) StopAll(ctx context.Context, id schema.TaskID) error {
	for _, name := range s.names() {
		wasLive, err := s.stop(ctx, id, name, "its worktree was released")
		if err != nil {
			return fmt.Errorf("stop process %s: %w", name, err)
		}
		if wasLive {
			s.Notices.Infof("Stopped process %s.", name)
		}
	}
	return nil
}

// stop marks the end as asked for, so that it raises no notification.
func (s *Service) stop(ctx context.Context, id schema.TaskID, name ProcessName, reason string) (wasLive bool, err error) {
	_, err = s.store(name).Stop(ctx, id, session.StopOptions{Reason: reason, Paused: true})
	if errors.Is(err, session.ErrNotLive) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

// Sweep ends what dead supervisors have left running. It only warns of what goes wrong.
func (s *Service) Sweep(ctx context.Context) {
	for _, name := range s.names() {
		swept, err := s.store(name).Sweep()
		failures := []error{err}
		for _, record := range swept {
			if record.Process != nil {
				failures = append(failures, s.AnnounceEnd(ctx, name, record))
			}
		}
		s.Notices.Warn(errors.Join(failures...))
	}
}

// AnnounceEnd tells the person of a process that has ended by itself. It does so even if the board cannot be read.
func (s *Service) AnnounceEnd(ctx context.Context, name ProcessName, record session.Record) error {
	process := processOf(name, record, s.Now())
	var card gitboard.Card
	readErr := s.Board.View(ctx, func(b *gitboard.Board) error {
		card, _ = b.Card(process.Task)
		return nil
	})
	body := fmt.Sprintf("Process %s has ended: %s. %s shows its output.",
		name, process.Reason, schema.OpProcLogs.On(process.Task, string(name)))
	raiseErr := s.Inbox.Raise(ctx, process.Task, automation.CauseProcess, card.Title, body)
	return errors.Join(readErr, raiseErr)
}
