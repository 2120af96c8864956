// Package consent says which layout is in force, and what this person has approved of it: columns, definitions, pins
// and shortcuts. Nothing that arrives through git runs without that.
package consent

import (
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service applies layouts and checks approvals.
type Service struct {
	Board Board

	Caller policy.Caller
	Config *schema.Config
	// FollowLayout tells the store that another layout is in force.
	FollowLayout func()
	Layout       *layout.State
	Notices      notify.Sink
}
