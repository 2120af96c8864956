package layoutedit

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Consent knows what the person has approved.
type Consent interface {
	Checks() consent.TeamChecks
	FindShortcut(name string) (schema.Shortcut, error)
	ShortcutWithApproval(shortcut schema.Shortcut) consent.Shortcut
}
