package attempts

import (
	"cmp"
	"context"
	"math"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Comparison sets a task's attempts side by side, oldest first.
type Comparison struct {
	Task     schema.TaskID     `json:"task"`
	ShortID  string            `json:"shortId"`
	Title    string            `json:"title"`
	Attempts []ComparedAttempt `json:"attempts"`
}

// ComparedAttempt is one attempt's figures. Each is nil if this clone does not know it.
type ComparedAttempt struct {
	Task    schema.TaskID     `json:"task"`
	ShortID string            `json:"shortId"`
	Title   string            `json:"title"`
	Column  string            `json:"column"`
	State   view.AttemptState `json:"state"`
	Agent   schema.AgentName  `json:"agent"`
	Model   string            `json:"model,omitempty"`
	// Session is the state of its latest session in this clone.
	Session schema.SessionState `json:"session,omitempty"`
	Branch  schema.Branch       `json:"branch"`

	Checks *view.Checks `json:"checks"`
	Size   *AttemptSize `json:"size"`
	// CostUSD and Tokens total the sessions of its card.
	CostUSD *float64 `json:"costUsd"`
	Tokens  *int64   `json:"tokens"`
	// Seconds is how long its agents worked, without the time that they waited.
	Seconds *int `json:"seconds"`
}

// AttemptSize measures an attempt's change, with what is uncommitted in its worktree.
type AttemptSize struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Rescue holds the uncommitted files of a worktree that was removed. They are not counted.
	Rescue repo.Ref `json:"rescue,omitempty"`
}

// Compare takes the name of a task, or of one of its attempts. It runs no check.
func (s *Service) Compare(ctx context.Context, name string) (Comparison, error) {
	comparison, tasks, err := s.readAttempts(ctx, name)
	if err != nil {
		return Comparison{}, err
	}
	for i := range tasks {
		compared, err := s.measure(ctx, &tasks[i])
		if err != nil {
			return Comparison{}, err
		}
		comparison.Attempts = append(comparison.Attempts, compared)
	}
	return comparison, nil
}

// Verify is Compare, after running the checks of each attempt that is not retired and has no result for its code.
// They run one at a time, since tests seldom expect company. progress may be nil.
func (s *Service) Verify(
	ctx context.Context, name string, progress func(attempt string, step view.CheckProgress),
) (Comparison, error) {
	_, tasks, err := s.readAttempts(ctx, name)
	if err != nil {
		return Comparison{}, err
	}
	for _, task := range tasks {
		checks := task.Work.Checks
		if task.Attempts.State == view.AttemptRetired || checks.Is(view.ChecksPassed) || checks.Is(view.ChecksFailed) {
			continue
		}
		if task.Branch == "" || task.Work.State == schema.WorkUnknown {
			s.Notices.Warnf("attempt %s was not checked, since this clone has none of its code", task.ShortID)
			continue
		}
		if rescue := s.rescueOf(&task); rescue != "" {
			s.Notices.Warnf("attempt %s was not checked, since its uncommitted files are in %s", task.ShortID, rescue)
			continue
		}
		tell := func(step view.CheckProgress) {
			if progress != nil {
				progress(task.ShortID, step)
			}
		}
		if _, err := s.Checks.Verify(ctx, string(task.ID), tell); err != nil {
			return Comparison{}, err
		}
	}
	return s.Compare(ctx, name)
}

func (s *Service) readAttempts(ctx context.Context, name string) (comparison Comparison, tasks []view.Task, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		original, err := findOriginal(b, name)
		if err != nil {
			return err
		}
		attempts := gitboard.AttemptsAt(b, &original.Card)
		if len(attempts) == 0 {
			return schema.Conflict.Errorf("", "%s has no attempts to compare; %s starts some",
				b.Describe(original.Card), attemptAction(shortID(b, original.ID)))
		}
		comparison = Comparison{Task: original.ID, ShortID: b.ShortID(original.ID), Title: original.Title}
		tasks, err = s.Cards.Present(b, attempts...)
		return err
	})
	return comparison, tasks, err
}

func (s *Service) measure(ctx context.Context, task *view.Task) (ComparedAttempt, error) {
	sessions, err := s.Records.List(ctx, string(task.ID))
	if err != nil {
		return ComparedAttempt{}, err
	}
	compared := ComparedAttempt{
		Task:    task.ID,
		ShortID: task.ShortID,
		Title:   task.Title,
		Column:  task.Column,
		State:   task.Attempts.State,
		Agent:   schema.AgentName(task.Pins[schema.PinAgent]),
		Model:   task.Pins[schema.PinModel],
		Branch:  task.Branch,
		Checks:  task.Work.Checks,
		Size:    s.sizeOf(ctx, task),
		CostUSD: total(sessions, func(used schema.Usage) float64 { return used.CostUSD }),
		Tokens:  total(sessions, func(used schema.Usage) int64 { return used.InputTokens + used.CachedTokens + used.OutputTokens }),
		Seconds: s.workingSeconds(task.ID, sessions),
	}
	if len(sessions) > 0 {
		compared.Agent = cmp.Or(compared.Agent, sessions[0].Agent)
	}
	if task.Session != nil {
		compared.Session = task.Session.State
	}
	return compared, ctx.Err()
}

// sizeOf goes by the diff and not by the commits, since an agent may well leave its work uncommitted.
func (s *Service) sizeOf(ctx context.Context, task *view.Task) *AttemptSize {
	if task.Work.State == schema.WorkUnknown {
		return nil
	}
	diff, err := s.Changes.Diff(ctx, string(task.ID), changes.DiffRequest{})
	if err != nil {
		s.Notices.Warn(err)
		return nil
	}
	size := &AttemptSize{Files: len(diff.Files), Added: diff.Added, Removed: diff.Removed}
	size.Rescue = s.rescueOf(task)
	return size
}

// rescueOf is empty for a task that has its worktree, or left nothing uncommitted in it.
func (s *Service) rescueOf(task *view.Task) repo.Ref {
	if task.Worktree != "" {
		return ""
	}
	rescue := worktrees.RescueRef(task.ID)
	saved, err := s.Repo.Resolve(rescue)
	s.Notices.Warn(err)
	if saved == "" {
		return ""
	}
	return rescue
}

// total is nil unless every session that did anything reports the figure. A part must not pass for the whole.
func total[Figure int64 | float64](sessions []records.SessionPointer, figure func(schema.Usage) Figure) *Figure {
	var sum Figure
	for _, pointer := range sessions {
		// A teammate's note is written only as their session starts and stops.
		isBehind := !pointer.Local && pointer.State.Live()
		if isBehind || figure(pointer.Usage) == 0 && pointer.Usage != (schema.Usage{}) {
			return nil
		}
		sum += figure(pointer.Usage)
	}
	if sum == 0 {
		return nil
	}
	return &sum
}

// workingSeconds is nil unless all of a task's sessions ran in this clone, since only that has their timelines.
func (s *Service) workingSeconds(id schema.TaskID, sessions []records.SessionPointer) *int {
	history, err := s.Sessions.History(id)
	s.Notices.Warn(err)
	if len(history) == 0 || len(history) < len(sessions) {
		return nil
	}
	var seconds float64
	for _, record := range history {
		timeline, err := s.Sessions.Timeline(record)
		s.Notices.Warn(err)
		if err != nil || !tellsWhenItWorks(record) {
			return nil
		}
		for _, interval := range session.Intervals(timeline, s.Now()) {
			if interval.State == schema.SessionRunning {
				seconds += interval.Seconds
			}
		}
	}
	return new(int(math.Round(seconds)))
}

// tellsWhenItWorks is false of an agent that counts as running for as long as it lives.
func tellsWhenItWorks(record session.Record) bool {
	capabilities, _ := adapters.CapabilitiesOf(record.Agent)
	return capabilities.Hooks || record.Turns > 0
}
