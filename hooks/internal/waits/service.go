// Package waits says what a card waits for: other tasks, its workflow, or room in a column.
package waits

import "kangentic/hooks/internal/local"

// Service works out what cards wait for.
type Service struct {
	Board Board
	Work  Work

	Clone   local.Clone
	Pending local.Pending
}
