package cards

import (
	"context"
	"slices"
	"sync"

	"kangentic/gitboard"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// checker adds the checks to any number of tasks, and reads what they share only once.
type checker struct {
	board   *gitboard.Board
	store   checkstate.Store
	reader  *checkstate.Reader
	pending func() map[local.Work][]schema.TaskID
}

func (s *Service) newChecker(b *gitboard.Board) checker {
	pending := local.Pending{Home: s.Clone.Home}
	return checker{board: b, store: s.Checks.Store, reader: s.Checks.Reader(), pending: sync.OnceValue(pending.All)}
}

// add takes a task that has its Work. answer is nil for a task with no branch.
func (c checker) add(task *view.Task, card *gitboard.Card, answer *work.Answer) {
	code := checkstate.CodeOf(task.Worktree, answer)
	if !code.Exists() && card.Branch == "" {
		return
	}
	column := c.board.Columns.Of(card.Column)
	checks := c.reader.Describe(context.Background(), card.ID, code)
	view.AddChecks(task, card, column, checks, c.stayOf(card.ID, column))
}

func (c checker) stayOf(id schema.TaskID, column *gitboard.Column) view.Stay {
	if !column.RunChecks && !column.Land {
		return view.Stay{}
	}
	stay := view.Stay{Busy: slices.Contains(c.pending()[local.Arrived], id)}
	if c.reader.Stores(id) {
		stay.Held = c.store.Arrival(id, c.board.Task(id).Arrival()).Held
	}
	return stay
}
