package query

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees"
)

// CurrentTask returns the task of a branch, else of the worktree around dir,
// else the calling agent's own, else the one that this checkout is for.
func (s *Service) CurrentTask(ctx context.Context, dir string, branch schema.Branch) (schema.TaskID, error) {
	if branch != "" {
		return s.taskOfBranch(ctx, branch)
	}
	if dir != "" {
		checkout, err := repo.Open(filepath.Clean(dir))
		if err != nil {
			return "", err
		}
		defer checkout.Close()
		return s.taskOfCheckout(ctx, checkout)
	}
	if s.Caller.OwnsTask(s.Caller.Task) {
		return s.Caller.Task, nil
	}
	return s.taskOfCheckout(ctx, s.Repo)
}

func (s *Service) taskOfCheckout(ctx context.Context, checkout *repo.Repo) (schema.TaskID, error) {
	if owner := worktrees.Owner(checkout); owner != "" {
		return owner, nil
	}
	branch, err := checkout.CurrentBranch()
	if err != nil {
		return "", err
	}
	return s.taskOfBranch(ctx, branch)
}

func (s *Service) taskOfBranch(ctx context.Context, branch schema.Branch) (schema.TaskID, error) {
	var found []schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		found = b.OnBranch(branch)
		return nil
	})
	if err != nil {
		return "", err
	}
	return onlyOne(found, fmt.Sprintf("is on branch %q", branch))
}

// TaskOfPullRequest returns the task that is linked to a pull request.
func (s *Service) TaskOfPullRequest(ctx context.Context, pull schema.PullRequest) (schema.TaskID, error) {
	number := pull.Number()
	var found []schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		found = nil
		// The search also finds the tasks that only mention the number.
		for id := range b.Containing([]string{"#" + number}) {
			card, _ := b.Card(id)
			if card.PullRequest.Number() == number {
				found = append(found, id)
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return onlyOne(found, "is linked to pull request "+number)
}

// onlyOne refuses no task, and several. what says how they were found, as in "is on branch main".
func onlyOne(found []schema.TaskID, what string) (schema.TaskID, error) {
	switch len(found) {
	case 0:
		return "", schema.Unknown.Errorf("", "no task %s; name one by its id, or search for it", what)
	case 1:
		return found[0], nil
	}
	names := make([]string, len(found))
	for i, id := range found {
		names[i] = string(id)
	}
	return "", schema.Invalid.Errorf("", "more than one task %s (%s); name one by its id", what, strings.Join(names, ", "))
}
