package jobs

import (
	"fmt"
	"strings"

	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

// describeMove says where a card went, and what became of its agent. That a card stayed can be seen on the board.
func describeMove(moved hooks.Moved) string {
	task := moved.Task
	result := outcome.Of(moved)
	var sentences []string
	switch result.Card {
	case outcome.Added:
		sentences = append(sentences, fmt.Sprintf("Added %s to %s.", task.ShortID, task.Column))
	case outcome.Moved:
		sentences = append(sentences, fmt.Sprintf("Moved %s to %s.", task.ShortID, task.Column))
	}
	switch result.Agent {
	case outcome.Queued:
		sentences = append(sentences, fmt.Sprintf("%s %s: %s.", result.Agent, moved.Started.Agent, task.Session.Reason))
	case outcome.Started, outcome.Resumed:
		sentences = append(sentences, fmt.Sprintf("%s %s.", result.Agent, moved.Started.Agent))
	}
	return strings.Join(sentences, " ")
}
