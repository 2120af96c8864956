package rows

import (
	"context"
	"fmt"
	"strings"

	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

const inMainCheckout = "runs in the main checkout, since the task has no worktree"

// needsMainCheckout reports whether a row is a script with no checkout of its task's to run in.
func needsMainCheckout(row schema.Automation, occasion automation.Occasion) bool {
	return row.Type == schema.AutomationRunScript && occasion.Variables["worktreePath"] == ""
}

// checkPlace keeps a script that was written for a task's worktree away from the person's own work.
func (s *Service) checkPlace(ctx context.Context, row schema.Automation, occasion automation.Occasion) skip {
	if !needsMainCheckout(row, occasion) {
		return skip{}
	}
	card := occasion.Card
	if card.Branch != "" {
		reason := schema.Errorf("the task has no worktree here, and the main checkout is not the place for a script "+
			"about its branch %s; %s makes one", card.Branch, schema.OpSpawn.On(card.ID))
		return skip{reason: reason, alert: true}
	}
	changed, err := s.Worktrees.UncommittedInMainCheckout(ctx)
	if err != nil {
		reason := fmt.Errorf("the task has no worktree, and the main checkout cannot be read: %w", err)
		return skip{reason: reason, alert: true}
	}
	if len(changed) == 0 {
		return skip{}
	}
	const shown = 3
	if len(changed) > shown {
		changed = append(changed[:shown], "…")
	}
	reason := schema.Errorf("the task has no worktree, and the main checkout has uncommitted changes (%s); "+
		"commit them, or give the task a worktree with %s",
		schema.OneLine(strings.Join(changed, ", ")), schema.OpSpawn.On(card.ID))
	return skip{reason: reason, alert: true}
}
