package hooks

import (
	"time"

	"kangentic/hooks/internal/policy"
)

// Allowlist says which of an agent's commands need no person.
type Allowlist = policy.Allowlist

// AllowlistState says whether an allowlist releases anything.
type AllowlistState = policy.AllowlistState

// Only an active allowlist releases commands.
const (
	NoAllowlist      = policy.NoAllowlist
	AllowlistActive  = policy.AllowlistActive
	AllowlistExpired = policy.AllowlistExpired
	AllowlistUsedUp  = policy.AllowlistUsedUp
)

// Authorization is this clone's allowlist, and what it and earlier ones have released.
type Authorization = policy.Authorization

// ReleasedCommand is a command that ran with no person asked.
type ReleasedCommand = policy.ReleasedCommand

// Authorize replaces the allowlist; with no prefixes it removes it. A lifetime or count of zero is no limit.
func (p *Project) Authorize(prefixes []string, lifetime time.Duration, count int) error {
	return p.rooms.Authorizer.Authorize(p.rooms.Caller, prefixes, lifetime, count)
}

// Authorization returns the allowlist and the releases, oldest first.
func (p *Project) Authorization() (Authorization, error) { return p.rooms.Authorizer.Authorization() }
