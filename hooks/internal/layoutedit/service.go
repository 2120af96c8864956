// Package layoutedit changes the team's kangentic.json: its columns, automations, profiles, shortcuts and checks.
// An agent's edit that changes what may run waits for a person.
package layoutedit

import (
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service edits the layout.
type Service struct {
	Board   Board
	Consent Consent

	Caller policy.Caller
	// FollowLayout tells the store that another layout is in force.
	FollowLayout func()
	Layout       *layout.State
	Notices      notify.Sink
}
