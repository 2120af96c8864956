package share

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Commit says what `commit` does besides its defaults.
type Commit struct {
	// All includes the changes that wait on another branch.
	All      bool
	Message  string
	NoVerify bool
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
		Author:   person,
		All:      commit.All,
		Message:  commit.Message,
		NoVerify: commit.NoVerify,
		Edits:    edits,
	})
	if err != nil {
		return committed, err
	}

	s.mentionLeftOut(committed.LeftOut)
	if committed.Events > 0 && committed.Branch != s.Layout.Branch {
		s.Notices.Infof("The board lives on %s, so teammates get these changes when %s is merged.",
			s.Layout.Branch, committed.Branch)
	}
	s.mentionUncommittedLayout()
	return committed, nil
}

func (s *Service) mentionLeftOut(events int) {
	if events > 0 {
		s.Notices.Infof("Left out %s waiting on another branch; %s lists them and --all includes them.",
			gitboard.Count(events, "change"), schema.OpStatus.Action())
	}
}

func (s *Service) mentionUncommittedLayout() {
	if s.Clone.Owner != "" {
		return // the layout that counts is in another checkout
	}
	uncommitted, err := s.Layout.Uncommitted()
	if err != nil || !uncommitted {
		return // this only chooses a notice
	}
	s.Notices.Infof("%s has changes that kangentic did not make; commit those with git.", schema.LayoutFile)
}
