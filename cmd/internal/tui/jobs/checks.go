package jobs

import (
	"context"
	"fmt"

	"kangentic/hooks"
)

// Verify starts a card's checks. They run in a process of their own, so that no other job waits for them.
func Verify(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Verifier().Start(ctx, string(card.ID))
		return fmt.Sprintf("Started the checks of %s.", card.ShortID), err
	}
	return Job{Key: string(card.ID), Do: do}
}

// FixChecks gives the output of a card's failed checks to its agent.
func FixChecks(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		told, err := p.Verifier().Fix(ctx, string(card.ID))
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Gave the output to %s, in %s.", told.Agent, told.Column), nil
	}
	return Job{Key: string(card.ID), Do: do}
}
