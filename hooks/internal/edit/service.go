// Package edit holds the commands that change a task and leave its card in its column.
package edit

import "kangentic/hooks/internal/policy"

// Service edits tasks.
type Service struct {
	Board    Board
	Cards    Cards
	Consent  Consent
	Removals Removals
	Landings Landings

	Caller policy.Caller
}
