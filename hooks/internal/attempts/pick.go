package attempts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// PickedAttempt is what a pick came to.
type PickedAttempt struct {
	Picked   view.Task `json:"picked"`
	Original view.Task `json:"original"`
	// Retired holds the attempts that this pick retired.
	Retired []view.Task `json:"retired"`
}

// Pick keeps an attempt, and retires the others at its task: they are cancelled, and their work stays in git.
// An attempt that was retired comes back. It is all one command, so one undo takes it back.
func (s *Service) Pick(ctx context.Context, name string) (PickedAttempt, error) {
	if err := s.Caller.NeedsPerson(schema.OpPick.Of("ATTEMPT")); err != nil {
		return PickedAttempt{}, err
	}
	attempt, err := s.Board.Find(ctx, name)
	if err != nil {
		return PickedAttempt{}, err
	}
	var retired []schema.TaskID
	draft := func(d *gitboard.Draft) (err error) {
		retired, err = draftPick(d, attempt.ID)
		return err
	}
	change := engine.Change{Task: attempt.ID, Kind: engine.Quiet, Intent: transition.NoSpawn, Draft: draft}
	if _, err := s.Engine.Move(ctx, change); err != nil {
		return PickedAttempt{}, err
	}
	// The pick is recorded, and an interrupt must not leave retired agents at work.
	ctx = context.WithoutCancel(ctx)
	stopErr := s.stopRetired(ctx, attempt.Attempts.Original)
	tasks, err := s.Cards.ChangedTasks(ctx, append([]schema.TaskID{attempt.ID, attempt.Attempts.Original}, retired...)...)
	if err != nil {
		return PickedAttempt{}, errors.Join(stopErr, err)
	}
	return PickedAttempt{Picked: tasks[0], Original: tasks[1], Retired: tasks[2:]}, stopErr
}

func draftPick(d *gitboard.Draft, id schema.TaskID) (retired []schema.TaskID, err error) {
	attempt := d.Current(id)
	others, err := rivalsOf(d.Board, &attempt.Card)
	if err != nil {
		return nil, err
	}
	if err := d.SetPicked(attempt.Attempts.Original, id); err != nil {
		return nil, err
	}
	done := d.Columns[len(d.Columns)-1]
	for _, other := range others {
		if err := d.Cancel(other.ID, fmt.Sprintf("Attempt %s was picked instead.", id)); err != nil {
			return nil, err
		}
		if err := d.Move(other.ID, done, gitboard.Place{}); err != nil {
			return nil, err
		}
		retired = append(retired, other.ID)
	}
	if attempt.Canceled {
		if err := revive(d, attempt); err != nil {
			return nil, err
		}
		attempt = d.Current(id)
	}
	return retired, d.BringOriginal(&attempt.Card, d.Columns.Of(attempt.Column))
}

// rivalsOf returns the attempts that picking one would retire, or says why it cannot be picked.
func rivalsOf(b *gitboard.Board, attempt *gitboard.Card) ([]gitboard.Card, error) {
	short := shortID(b, attempt.ID)
	switch {
	case len(gitboard.AttemptsAt(b, attempt)) > 0:
		return nil, schema.Invalid.Errorf("task", "%s is the task that is being attempted; %s lists the attempts to pick from",
			b.Describe(*attempt), schema.OpCompare.On(short))
	case attempt.Attempts.Original == "":
		return nil, schema.Invalid.Errorf("task", "%s is no attempt; %s starts some", b.Describe(*attempt), attemptAction(short))
	}
	original, err := b.Find(string(attempt.Attempts.Original))
	if err != nil {
		return nil, err
	}
	rivals := slices.DeleteFunc(gitboard.AttemptsAt(b, &original.Card), func(other gitboard.Card) bool {
		return other.ID == attempt.ID || other.Canceled
	})
	for _, rival := range rivals {
		if rival.Work.Landing.Commit != "" {
			return nil, schema.Conflict.Errorf("", "the attempt %s has landed already; take it off the base first, with %s",
				b.Describe(rival), schema.OpRevert.On(shortID(b, rival.ID)))
		}
	}
	return rivals, nil
}

func attemptAction(task schema.TaskID) schema.Action {
	return schema.OpSpawn.On(task).With("attempts", "AGENT,AGENT")
}

// revive puts a retired attempt back in the column that it was retired from, or else in the first that runs agents.
func revive(d *gitboard.Draft, attempt *gitboard.Task) error {
	for _, e := range slices.Backward(attempt.Events) {
		if e.Kind != schema.Moved {
			continue
		}
		if from := d.Columns.Of(gitboard.ColumnRef{ID: e.FromColumn, Name: e.From}); !from.Ghost && from.Role == "" {
			return d.Move(attempt.ID, from, gitboard.Place{})
		}
	}
	column, err := d.Columns.FirstWithAgents()
	if err != nil {
		return err
	}
	return d.Move(attempt.ID, column, gitboard.Place{})
}

// stopRetired ends what a task's retired attempts have in this clone. That also finishes a pick which a teammate made,
// or a crash cut short.
func (s *Service) stopRetired(ctx context.Context, originalID schema.TaskID) error {
	var attempts []gitboard.Card
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		original, _ := b.Card(originalID)
		attempts = gitboard.AttemptsAt(b, &original)
		return nil
	})
	failures := []error{err}
	for _, attempt := range attempts {
		if !attempt.Canceled || !s.Cards.InUse(attempt.ID) {
			continue
		}
		if err := s.TaskLocks.With(attempt.ID, func(*tasklock.Held) error { return s.stop(ctx, attempt.ID) }); err != nil {
			failures = append(failures, fmt.Errorf("attempt %s is retired, but is still in use; pick again: %w", attempt.ID, err))
		}
	}
	return errors.Join(failures...)
}

func (s *Service) stop(ctx context.Context, id schema.TaskID) error {
	if err := s.Release.StopSession(ctx, id, session.StopOptions{Reason: "another attempt was picked"}); err != nil {
		return err
	}
	return s.Release.Worktree(ctx, id, release.Options{})
}
