// Package importexport adds tasks from files and writes them to files. The formats are in exchange.
package importexport

import (
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service imports and exports.
type Service struct {
	Board   *board.Service
	Consent *consent.Service
	Store   *store.Store

	Caller  policy.Caller
	Clone   local.Clone
	Notices notify.Sink
}
