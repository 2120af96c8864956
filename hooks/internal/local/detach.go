package local

import (
	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
)

// Detach starts this program again, in a process that outlives the caller and belongs to no session.
type Detach func(selfcall.Call) error

// StartDetached is the Detach that really starts one.
func StartDetached(call selfcall.Call) error { return session.Detach(call.Args()...) }
