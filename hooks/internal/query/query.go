package query

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Query asks for one page of tasks.
type Query struct {
	view.Filter
	// Words must all stand in a task's text or comments.
	Words string
	// Roles keeps only the columns with one of these roles; the empty role is an ordinary column's.
	Roles         []schema.Role
	Offset, Limit int
}

// ColumnCount is a column with the number of its cards.
type ColumnCount struct {
	Column schema.Column
	Ghost  bool
	Tasks  int
}

// Summary is the board in numbers.
type Summary struct {
	Columns []ColumnCount
	Backlog int
	// Sessions counts this clone's live sessions by state.
	Sessions map[schema.SessionState]int
}

func onlyOne(found iter.Seq[schema.TaskID], what string) (schema.TaskID, error) {
	var names []string
	for id := range found {
		names = append(names, string(id))
	}
	switch len(names) {
	case 0:
		return "", errors.New("no task " + what + "; name one by its id, or search for it")
	case 1:
		return schema.TaskID(names[0]), nil
	}
	return "", fmt.Errorf("more than one task %s (%s); name one by its id", what, strings.Join(names, ", "))
}

// Page returns the tasks that a query asks for, in the board's order, and how many match in all.
func (s *Service) Page(ctx context.Context, query Query) (tasks []view.Task, total int, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		columns, err := query.columns(b)
		if err != nil {
			return err
		}
		var cards []gitboard.Card
		cards, total = b.Select(gitboard.Selection{
			Columns: columns, Words: query.Words, Rejects: view.Rejecting(query.Filter), Offset: query.Offset, Limit: query.Limit,
		})
		tasks, err = s.Cards.Present(b, cards...)
		return err
	})
	return tasks, total, err
}

func (q Query) columns(b *gitboard.Board) (gitboard.Columns, error) {
	if q.Roles == nil || q.Column != "" {
		return view.ColumnsOf(q.Filter, b)
	}
	return slices.DeleteFunc(append(slices.Clone(b.Columns), gitboard.Backlog()), func(c *gitboard.Column) bool {
		return !slices.Contains(q.Roles, c.Role)
	}), nil
}

// Summary counts cards and sessions, and reads no card.
func (s *Service) Summary(ctx context.Context) (summary Summary, err error) {
	live, err := s.Cards.LiveSessions()
	if err != nil {
		return summary, err
	}
	summary.Sessions = map[schema.SessionState]int{}
	for _, record := range live {
		summary.Sessions[record.State]++
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		summary.Columns = nil
		summary.Backlog = b.CountIn(gitboard.Backlog())
		for _, column := range b.Columns {
			summary.Columns = append(summary.Columns, ColumnCount{column.Column, column.Ghost, b.CountIn(column)})
		}
		return nil
	})
	return summary, err
}

// CurrentTask returns the task of a branch, else of the worktree around dir,
// else the calling agent's own, else the one that this checkout is for.
func (s *Service) CurrentTask(ctx context.Context, dir string, branch schema.Branch) (id schema.TaskID, err error) {
	checkout := s.Repo
	switch {
	case branch != "":
	case dir != "":
		if checkout, err = repo.Open(filepath.Clean(dir)); err != nil {
			return "", err
		}
		defer checkout.Close()
	case s.Caller.OwnsTask(s.Caller.Task):
		return s.Caller.Task, nil
	}
	if branch == "" {
		id = worktrees.Owner(checkout)
		if id != "" {
			return id, nil
		}
		if branch, err = checkout.CurrentBranch(); err != nil {
			return "", err
		}
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		id, err = onlyOne(slices.Values(b.OnBranch(branch)), fmt.Sprintf("is on branch %q", branch))
		return err
	})
	return id, err
}

// TaskOfPullRequest returns the task that is linked to a pull request.
func (s *Service) TaskOfPullRequest(ctx context.Context, pull schema.PullRequest) (id schema.TaskID, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		id, err = onlyOne(func(yield func(schema.TaskID) bool) {
			for id := range b.Containing([]string{"#" + pull.Number()}) {
				if card, _ := b.Card(id); card.PullRequest.Number() == pull.Number() && !yield(id) {
					return
				}
			}
		}, "is linked to pull request "+pull.Number())
		return err
	})
	return id, err
}
