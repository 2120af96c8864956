package jobs

import (
	"context"
	"fmt"

	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
	"kangentic/schema"
)

// AnswerPrompt answers the prompt that a card shows, and no later one.
func AnswerPrompt(card *hooks.Card, prompt schema.PromptID, permit schema.Permit) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Attend().AnswerPrompt(ctx, string(card.ID), prompt, permit)
		return fmt.Sprintf("%s the request of %s.", outcome.Permitted(permit), card.ShortID), err
	}
	return Job{Key: string(card.ID), Do: do}
}
