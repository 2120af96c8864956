// Package edit holds the commands that change a task and leave its card in its column.
package edit

import (
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/policy"
)

// Service edits tasks.
type Service struct {
	Board   *board.Service
	Cards   *cards.Service
	Consent *consent.Service

	Caller policy.Caller
}
