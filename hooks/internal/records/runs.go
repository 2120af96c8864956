package records

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
)

// Run is a line of the run log.
type Run struct {
	automation.Run
	ShortID string `json:"shortId"`
}

// Runs returns what rows did in this clone, for a task or with no name for all, oldest first.
func (s *Service) Runs(ctx context.Context, name string) ([]Run, error) {
	logged, err := automation.OpenRunLog(s.Clone.Home).Read()
	if err != nil {
		return nil, err
	}
	var runs []Run
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		if name != "" {
			task, err := b.FindEvenDeleted(name)
			if err != nil {
				return err
			}
			logged = slices.DeleteFunc(logged, func(run automation.Run) bool { return run.Task != task.ID })
		}
		runs = make([]Run, len(logged))
		for i, run := range logged {
			runs[i] = Run{run, b.ShortID(run.Task)}
		}
		return nil
	})
	for i, run := range runs {
		if run.Status == automation.Pending && s.messageIsLost(run.Run) {
			runs[i].Status, runs[i].Detail = automation.Interrupted, "the session ended before it took the message"
		}
	}
	return runs, err
}

// messageIsLost is true of a message whose supervisor was killed, and so never said how it ended.
func (s *Service) messageIsLost(run automation.Run) bool {
	record, found, _ := s.Sessions.Latest(run.Task)
	memory, err := automation.Recall(s.Clone.Home, run.Task)
	return err == nil && found && !record.State.Live() && record.UpdatedAt.After(run.At) &&
		!slices.ContainsFunc(memory.Held, func(held automation.HeldMessage) bool { return held.Run == run.ID })
}
