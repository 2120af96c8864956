// Package cleanup removes what finished tasks have left in this clone.
package cleanup

import (
	"context"
	"errors"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service cleans up after finished tasks.
type Service struct {
	Board     Board
	Changes   Changes
	Landings  Landings
	Sessions  Sessions
	Work      Work
	Worktrees Worktrees

	Caller  policy.Caller
	Clone   local.Clone
	Locks   local.Locks
	Notices notify.Sink
}

// Request says what to clean.
type Request struct {
	// Tasks is empty for every task that is in Done or deleted.
	Tasks []string
	// Force also takes the work that exists nowhere else. It needs Tasks.
	Force  bool
	DryRun bool
}

// Cleaned says what was removed or, in a dry run, what would be.
type Cleaned struct {
	DryRun  bool   `json:"dryRun"`
	Removed []Item `json:"removed"`
	// Kept is the work that exists nowhere else.
	Kept []Item `json:"kept"`
	// Bytes is the size of Removed.
	Bytes int64 `json:"bytes"`
}

// Item is one thing that a task has left. A scratch worktree is no task's.
type Item struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Kind    Kind          `json:"kind"`
	// Name is a branch, a ref or a path.
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	// Commit is where a branch or a rescue stands.
	Commit schema.CommitID `json:"commit,omitempty"`
	// OnlyHere is true of work that the base lacks.
	OnlyHere bool `json:"onlyHere"`

	remove func(context.Context) error
}

// Kind is "branch", "landed", "scratch", "rescue", "artifacts", "setAside", "logs", "review" or "trust".
type Kind string

// Clean goes on past a task that it cannot clean, and then returns that error with the outcome.
func (s *Service) Clean(ctx context.Context, request Request) (Cleaned, error) {
	outcome := Cleaned{DryRun: request.DryRun, Removed: []Item{}, Kept: []Item{}}
	if err := s.check(request); err != nil {
		return outcome, err
	}
	ids, err := s.choose(ctx, request.Tasks)
	if err != nil {
		return outcome, err
	}
	var problems []error
	for _, id := range ids {
		if err := context.Cause(ctx); err != nil {
			return outcome, err
		}
		if err := s.cleanTask(ctx, id, request, &outcome); err != nil {
			problems = append(problems, schema.Errorf("cannot clean up after task %s: %w", id, err))
		}
	}
	if len(request.Tasks) == 0 {
		problems = append(problems, s.cleanScratches(ctx, &outcome))
	}
	return outcome, errors.Join(problems...)
}

func (s *Service) check(request Request) error {
	if request.Force && len(request.Tasks) == 0 {
		return schema.Invalid.Errorf("force", "name the tasks whose work is to be destroyed; %s lists what each has left",
			schema.OpClean.Action().With("dry-run", ""))
	}
	if request.DryRun {
		return nil
	}
	return s.Caller.NeedsPerson(schema.OpClean.Action())
}

// choose returns the named tasks, or else the finished ones that have had a checkout here.
func (s *Service) choose(ctx context.Context, names []string) ([]schema.TaskID, error) {
	known, err := s.Worktrees.Tasks()
	if err != nil {
		return nil, err
	}
	var chosen []schema.TaskID
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		if len(names) > 0 {
			var err error
			chosen, err = findFinished(b, names)
			return err
		}
		for _, id := range known {
			if card, found := b.Card(id); found && isFinished(b, card) {
				chosen = append(chosen, id)
			}
		}
		return nil
	})
	return chosen, err
}

func findFinished(b *gitboard.Board, names []string) ([]schema.TaskID, error) {
	var ids []schema.TaskID
	seen := map[schema.TaskID]bool{}
	for _, name := range names {
		task, err := b.FindEvenDeleted(name)
		if err != nil {
			return nil, err
		}
		if !isFinished(b, task.Card) {
			return nil, schema.Conflict.Errorf("", "task %s is not finished; move it to Done with %s, or delete it",
				b.Describe(task.Card), schema.OpMove.Action())
		}
		if !seen[task.ID] {
			seen[task.ID] = true
			ids = append(ids, task.ID)
		}
	}
	return ids, nil
}

func isFinished(b *gitboard.Board, card gitboard.Card) bool {
	return card.Deleted || b.Columns.Of(card.Column).Role == schema.RoleDone
}

// cleanTask holds the task's lock, so that the task cannot be started again meanwhile.
func (s *Service) cleanTask(ctx context.Context, id schema.TaskID, request Request, outcome *Cleaned) error {
	unlock, err := s.Locks.Task(id)
	if err != nil {
		return err
	}
	defer unlock()
	items, err := s.itemsOf(ctx, id)
	if err != nil {
		return err
	}
	for _, item := range items {
		if item.OnlyHere && !request.Force {
			outcome.Kept = append(outcome.Kept, item)
			continue
		}
		if !request.DryRun {
			if err := item.remove(ctx); err != nil {
				return err
			}
		}
		outcome.Removed = append(outcome.Removed, item)
		outcome.Bytes += item.Bytes
	}
	return nil
}
