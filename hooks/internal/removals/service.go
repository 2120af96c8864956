// Package removals tells of the commits that removed change files, and takes the answer: to recover or to accept.
package removals

import (
	"context"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service deals with removed change files.
type Service struct {
	Board Board
	Store Store

	Caller   policy.Caller
	Identity local.Identity
	Notices  notify.Sink
}

// Report is what a person must be told of removals.
type Report struct {
	// Removals are those that wait for an answer.
	Removals []store.Removal `json:"removals"`
	// RecoveriesToCommit are recovered here, but a push of the local board branch would still take the files away.
	RecoveriesToCommit []store.Removal `json:"recoveriesToCommit,omitempty"`
	// RemovalsUnknown is true in a clone that lacks history, and so may not see every removal.
	RemovalsUnknown bool `json:"removalsUnknown"`
}

// Report never fails, since the rest of a board works without it. It warns instead, and says that it cannot tell.
func (s *Service) Report(ctx context.Context) Report {
	report := Report{Removals: []store.Removal{}, RemovalsUnknown: s.Store.RemovalsUnknown()}
	found, err := s.Store.Removals(ctx, store.RemovalOpen, store.RemovalRecovered)
	if err != nil {
		s.Notices.Warn(schema.Errorf("cannot tell whether a commit removed change files: %w", err))
		report.RemovalsUnknown = true
	}
	for _, removal := range found {
		if removal.State == store.RemovalOpen {
			report.Removals = append(report.Removals, removal)
		} else if needsCommit(removal) {
			report.RecoveriesToCommit = append(report.RecoveriesToCommit, removal)
		}
	}
	return report
}

// needsCommit is true if the upstream still has the files, so that a sync has nothing to send.
func needsCommit(recovered store.Removal) bool { return recovered.Local && recovered.Pending }

// Mention is Report for a command that has other things to show. It passes the report on as notices too.
func (s *Service) Mention(ctx context.Context) Report {
	report := s.Report(ctx)
	s.tell(report)
	return report
}

// MentionUnlocked is Mention for a git hook, which may not wait for the board's lock.
func (s *Service) MentionUnlocked(ctx context.Context) error {
	open, err := s.Store.OpenRemovalsUnlocked(ctx)
	s.tell(Report{Removals: open})
	return err
}

func (s *Service) tell(report Report) {
	for _, notice := range report.Warnings() {
		s.Notices.Tell(notice)
	}
}

// commitsOf lists the removals' commits.
func commitsOf(removals []store.Removal) []repo.Hash {
	var commits []repo.Hash
	for _, removal := range removals {
		commits = append(commits, removal.Commit)
	}
	return commits
}
