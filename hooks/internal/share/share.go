package share

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Commit says what `commit` does besides its defaults.
type Commit struct {
	// All includes the changes that wait on another branch.
	All      bool
	Message  string
	NoVerify bool
}

// Sync says what `sync` does besides its defaults.
type Sync struct {
	// All includes the changes that wait on another branch.
	All bool
	// Branch takes the changes in place of the board branch.
	Branch   schema.Branch
	NoVerify bool
}

// Synced says what Sync did.
type Synced struct {
	store.Synced
	LayoutUnshared bool `json:"layoutUnshared"`
}

// Discarded says what Discard dropped, or would have.
type Discarded struct {
	Events []view.LogEntry `json:"discarded"`
	// Backup is a file from which they can still be read.
	Backup string `json:"backup,omitempty"`
}

// Commit commits the unshared changes, and this tool's edits to the layout, on the current branch.
func (s *Service) Commit(ctx context.Context, commit Commit) (store.Committed, error) {
	person, err := s.Identity()
	if err != nil {
		return store.Committed{}, err
	}
	edits, err := s.Layout.OwnEdits(s.Repo.Checkout)
	if err != nil {
		return store.Committed{}, err
	}
	defer s.Board.Report(ctx)
	committed, err := s.Store.Commit(ctx, store.CommitOptions{
		Author: person, All: commit.All, Message: commit.Message, NoVerify: commit.NoVerify, Edits: edits,
	})
	if err != nil {
		return committed, err
	}
	s.mentionLeftOut(committed.LeftOut)
	if committed.Events > 0 && committed.Branch != s.Layout.Branch {
		s.Notices.Infof("The board lives on %s, so teammates get these changes when %s is merged.", s.Layout.Branch, committed.Branch)
	}
	if uncommitted, err := s.Layout.Uncommitted(); uncommitted && err == nil && s.Clone.Owner == "" {
		s.Notices.Infof("%s has changes that kangentic did not make; commit those with git.", schema.LayoutFile)
	}
	return committed, nil
}

func (s *Service) mentionLeftOut(events int) {
	if events > 0 {
		s.Notices.Infof("Left out %s waiting on another branch; `kangentic status` lists them and --all includes them.", gitboard.Count(events, "change"))
	}
}

// Sync exchanges changes and session pointers with the remote, from any branch.
func (s *Service) Sync(ctx context.Context, sync Sync) (synced Synced, err error) {
	person, err := s.Identity()
	if err != nil {
		return synced, err
	}
	defer s.Board.Report(ctx)
	synced.Synced, err = s.Store.Sync(ctx, store.SyncOptions{Author: person, All: sync.All, Onto: sync.Branch, NoVerify: sync.NoVerify})
	if err != nil {
		return synced, err
	}
	s.mentionLeftOut(synced.LeftOut)
	if synced.NotesProblem != "" {
		s.Notices.Warnf("session pointers were not shared: %s", synced.NotesProblem)
	}
	if synced.PullDue {
		s.Notices.Infof("Branch %s is behind its upstream: a `git pull` is due there.", s.Layout.Branch)
	}
	if synced.SentLayout {
		s.Notices.Infof("Your committed changes to %s went along.", schema.LayoutFile)
	}
	if sync.Branch != "" && sync.Branch != s.Layout.Branch && synced.Sent > 0 {
		s.Notices.Infof("Teammates get these changes when %s is merged into %s.", sync.Branch, s.Layout.Branch)
		if local, _ := s.Repo.Resolve(repo.BranchRef(sync.Branch)); local != "" { // this only chooses a notice
			s.Notices.Infof("Your own branch %s lacks that commit, so pull there before you push it.", sync.Branch)
		}
	}
	synced.LayoutUnshared, err = s.Layout.Unshared()
	if synced.LayoutUnshared {
		s.Notices.Infof("Your changes to %s are unshared: they reach teammates once they are committed and pushed to %s.", schema.LayoutFile, s.Layout.Branch)
	}
	return synced, err
}

// Discard drops the unshared changes, or only those that wait on a branch, if confirm returns nil for them.
func (s *Service) Discard(ctx context.Context, branch schema.Branch, confirm func([]view.LogEntry) error) (Discarded, error) {
	discarded := Discarded{Events: []view.LogEntry{}}
	if err := s.Caller.NeedsPerson(schema.OpDiscard.Action()); err != nil {
		return discarded, err
	}
	events, err := s.Store.Discardable(ctx, branch)
	if err != nil {
		return discarded, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		discarded.Events = view.EntriesOf(b, events)
		return nil
	})
	if err == nil && branch != "" && len(events) == 0 {
		err = fmt.Errorf("no change waits on a branch %q; `kangentic status` lists those that do", branch)
	}
	if err != nil || len(events) == 0 && len(s.Store.Problems()) == 0 {
		return discarded, err
	}
	if err := confirm(discarded.Events); err != nil {
		return discarded, err
	}
	if discarded.Backup, err = s.Store.Discard(ctx, branch, events); err != nil {
		return discarded, err
	}
	return discarded, s.Engine.WindDownUndone(ctx, events)
}
