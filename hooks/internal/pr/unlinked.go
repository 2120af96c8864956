package pr

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/schema"
)

// OpenUnlinked pushes card.Branch, which is not the task's own, and opens a pull request that the card does not follow.
// The caller has made sure that a person asks for it.
func (s *Service) OpenUnlinked(ctx context.Context, card gitboard.Card, options NewPullRequest) (schema.PullRequest, error) {
	repos, err := s.findRepositories(ctx)
	if err != nil {
		return "", err
	}
	remote, err := s.pushRemote(ctx, repos, card.Branch)
	if err != nil {
		return "", err
	}
	if _, err := s.push(ctx, &card, remote); err != nil {
		return "", err
	}
	link, err := s.Forge.Create(ctx, s.proposalFor(&card, repos, remote, options))
	if err != nil {
		return "", fmt.Errorf("%s is on %s, but has no pull request yet: %w", card.Branch, remote, err)
	}
	return link, nil
}
