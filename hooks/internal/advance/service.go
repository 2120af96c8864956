// Package advance moves cards on by themselves: those whose move was decided and had to wait, and those of a running
// workflow that wait for nothing more. It acts only on work that this clone has begun, never on what a pull brings.
package advance

import (
	"context"
	"errors"
	"fmt"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// Service moves waiting cards on. It acts as an automation, whoever gave the command.
type Service struct {
	Block     Block
	Board     Board
	Branches  Branches
	Engine    Engine
	Inbox     Inbox
	Release   Release
	Repo      Repo
	Store     Store
	TaskLocks TaskLocks
	Waits     Waits

	Clone   local.Clone
	Detach  local.Detach
	Layout  *layout.State
	Pending local.Pending

	// failedAt is the stamp at which All has failed in this process.
	failedAt string
}

// StartIfDue starts a process that calls All, if a card waits and anything has changed since one last did.
func (s *Service) StartIfDue() error {
	pending := s.Pending.All()
	if len(pending[local.PendingMove]) == 0 && len(pending[local.RunningWorkflow]) == 0 {
		return nil
	}
	checked, err := s.Pending.LastChecked()
	if err != nil {
		return err
	}
	// After a failure, the next try is left to a later command: each of these processes would start another.
	stamp := s.stamp()
	if stamp == checked || stamp == s.failedAt {
		return nil
	}
	return s.Detach(selfcall.Advance{Board: s.Clone.Home})
}

// All moves on every card that can go now. The caller holds the lock for advancing.
func (s *Service) All(ctx context.Context) error {
	stamp := s.stamp()
	checked, err := s.Pending.LastChecked()
	if err != nil || checked == stamp {
		return err
	}
	var failures []error
	for _, id := range s.Pending.All()[local.RunningWorkflow] {
		failures = append(failures, s.sendOffReady(ctx, id))
	}
	failures = append(failures, s.moveWaiting(ctx))
	err = errors.Join(failures...)
	if err == nil {
		err = s.Pending.SetLastChecked(stamp)
	}
	if err != nil {
		s.failedAt = stamp
	}
	return err
}

// Workflow starts those of a workflow's tasks that can start now.
func (s *Service) Workflow(ctx context.Context, id schema.TaskID) error {
	sendErr := s.sendOffReady(ctx, id)
	moveErr := s.moveWaiting(ctx) // those that were sent off before a failure still go
	return errors.Join(sendErr, moveErr)
}

// stamp changes whenever a waiting card may have become free to move: with the board, the layout or a base.
func (s *Service) stamp() string {
	text := s.Store.Stamp() + s.Layout.Version()
	for _, base := range s.Branches.DefaultBases() {
		upstream, _ := s.Repo.Upstream(base)
		// A ref that cannot be read counts as a change once it can be.
		own, _ := s.Repo.Resolve(repo.BranchRef(base))
		fetched, _ := s.Repo.Resolve(upstream.Tracking)
		text += fmt.Sprint(own, fetched)
	}
	return string(schema.DigestOf(text))
}
