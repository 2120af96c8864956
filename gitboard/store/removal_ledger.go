package store

import (
	"context"
	"slices"

	"kangentic/gitboard/home"
	"kangentic/gitboard/internal/removal"
	"kangentic/gitboard/private"
)

// ledger is what this clone knows of removals beyond what the history says. It is written under the board's lock.
type ledger struct {
	private.Versioned
	// Looked is true once the clone has looked at the whole history. Older then holds the removals that it found from
	// before the marker. So a later one is announced here even while nobody has shared a marker.
	Looked bool             `json:"looked"`
	Older  []removal.Commit `json:"older,omitempty"`
	// Retired says which commit retired each file of the outbox. That commit may never reach the board branch.
	Retired map[string]removal.File `json:"retired,omitempty"`
	// Recovered lists, for each file that was brought back here, the commits that must not take it again.
	Recovered map[string][]removal.Commit `json:"recovered,omitempty"`

	path string
}

func readLedger(board home.Board) (*ledger, error) {
	l := &ledger{
		Retired:   map[string]removal.File{},
		Recovered: map[string][]removal.Commit{},
		path:      board.RemovalLedger(),
	}
	_, err := private.ReadJSON(l.path, l)
	return l, err
}

func (l *ledger) save() error {
	l.Versioned = private.Current()
	return private.WriteJSON(l.path, l)
}

func (l *ledger) hasRecovered(ctx context.Context, history removal.History, file removal.File) bool {
	return anySame(ctx, history, l.Recovered[file.Path], file.By)
}

func anySame(ctx context.Context, history removal.History, answered []removal.Commit, found removal.Commit) bool {
	return slices.ContainsFunc(answered, func(commit removal.Commit) bool { return history.Same(ctx, commit, found) })
}
