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
		wanted, err := taskFilter(b, name)
		if err != nil {
			return err
		}
		runs = []Run{}
		for _, run := range logged {
			if wanted(run.Task) {
				runs = append(runs, Run{Run: run, ShortID: b.ShortID(run.Task)})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, run := range runs {
		if run.Status == automation.Pending && s.messageIsLost(run.Run) {
			runs[i].Status = automation.Interrupted
			runs[i].Detail = "the session ended before it took the message"
		}
	}
	return runs, nil
}

// messageIsLost is true of a message whose supervisor was killed, and so never said how it ended.
// It is false if that cannot be told.
func (s *Service) messageIsLost(run automation.Run) bool {
	record, found, err := s.Sessions.Latest(run.Task)
	if err != nil || !found {
		return false
	}
	if record.State.Live() || !record.UpdatedAt.After(run.At) {
		return false
	}
	memory, err := automation.Recall(s.Clone.Home, run.Task)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(memory.Held, func(held automation.HeldMessage) bool { return held.Run == run.ID })
}
