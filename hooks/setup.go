package hooks

import (
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/layoutedit"
	"kangentic/schema"
)

// CheckList is the checks in force.
type CheckList = layoutedit.CheckList

// ListedCheck is a check, and whether its command is approved.
type ListedCheck = layoutedit.ListedCheck

// NoChecks is the State of a CheckList when the team has none.
const NoChecks = consent.ChecksNone

// LayoutUpgrade is what giving a board the default columns for review, checks and landing would do, or did.
type LayoutUpgrade = layoutedit.Upgrade

// Setup holds the operations that set a board up for finishing work: its checks, and the columns that use them.
type Setup struct {
	room *layoutedit.Service
}

// Setup returns the operations that set a board up for finishing work.
func (p *Project) Setup() Setup { return Setup{room: p.rooms.LayoutEdit} }

// Checks returns the checks in force.
func (s Setup) Checks() CheckList { return s.room.Checks() }

// AddCheck adds a check to the team file, and approves it in this clone. Only a person may.
func (s Setup) AddCheck(check schema.Check) (ListedCheck, error) { return s.room.AddCheck(check) }

// RemoveCheck removes a check from the team file, and returns it. Only a person may.
func (s Setup) RemoveCheck(name string) (schema.Check, error) { return s.room.RemoveCheck(name) }

// PlanUpgrade says what Upgrade would do. It changes nothing.
func (s Setup) PlanUpgrade() (LayoutUpgrade, error) { return s.room.PlanUpgrade() }

// Upgrade edits the team file, if confirm returns nil. With nothing to change, confirm is not called.
// Only a person may.
func (s Setup) Upgrade(confirm func(LayoutUpgrade) error) (LayoutUpgrade, error) {
	return s.room.Upgrade(confirm)
}

// MentionIdleColumns tells the person of each column in force that would do nothing with a card.
func (s Setup) MentionIdleColumns() { s.room.MentionIdleColumns() }
