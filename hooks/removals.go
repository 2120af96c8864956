package hooks

import (
	"context"

	"kangentic/gitboard/store"
	"kangentic/hooks/internal/removals"
)

// Removal is a commit that took change files or attachments away.
type Removal = store.Removal

// RemovalReport is what a person must be told of removals.
type RemovalReport = removals.Report

// RemovalAnswer says which removals to recover or accept. By default, those are the ones that wait for an answer.
type RemovalAnswer = removals.Answer

// RemovalOutcome says what an answer did.
type RemovalOutcome = removals.Outcome

// Removals holds the operations on change files that commits have removed.
type Removals struct {
	room *removals.Service
}

// Removals returns the operations on change files that commits have removed.
func (p *Project) Removals() Removals { return Removals{room: p.rooms.Removals} }

// Report returns the removals that wait for an answer. If it cannot tell, it warns and says so.
func (r Removals) Report(ctx context.Context) RemovalReport { return r.room.Report(ctx) }

// List changes nothing, and gives every removal among the outcome's Others.
func (r Removals) List(ctx context.Context) (RemovalOutcome, error) { return r.room.List(ctx) }

// ListOf is List for the commits whose hashes start with these names.
func (r Removals) ListOf(ctx context.Context, names []string) (RemovalOutcome, error) {
	return r.room.ListOf(ctx, names)
}

// Recover brings removed files back as unshared changes. It starts no agent.
func (r Removals) Recover(ctx context.Context, answer RemovalAnswer) (RemovalOutcome, error) {
	return r.room.Recover(ctx, answer)
}

// Accept lets removed files go. Once that is shared, nobody on the team is asked about them. Only a person may.
func (r Removals) Accept(ctx context.Context, answer RemovalAnswer) (RemovalOutcome, error) {
	return r.room.Accept(ctx, answer)
}

// DescribeRemoval names a removal's commit and the first of its tasks, in whole sentences.
func DescribeRemoval(removal Removal) string { return removals.Describe(removal) }
