package layoutedit

import (
	"errors"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// rewriteFunc returns the new content of the team file.
type rewriteFunc func(teamFile) ([]byte, error)

// revision is the team file before and after an edit.
type revision struct {
	before, after         schema.Layout
	beforeData, afterData []byte
}

// editLayout rewrites the team file and applies it. dropped names the leftover columns that are to go.
// An edit that waits for a person is written but not applied, and the error is ErrProposed.
func (s *Service) editLayout(rewrite rewriteFunc, dropped ...schema.ColumnID) (revision, error) {
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return revision{}, err
	}
	consent := layout.Unapproving
	if s.Caller.IsPerson() {
		consent = layout.Approving
	}
	wasInForce := s.Layout.Layout

	var edit revision
	err := s.Layout.Edit(consent, func(data []byte) ([]byte, error) {
		var err error
		edit, err = revise(data, wasInForce, rewrite)
		if err != nil {
			return nil, err
		}
		if consent != layout.Approving && waitsForPerson(edit.before, edit.after, s.Layout.Approved) {
			return nil, ErrProposed
		}
		return edit.afterData, nil
	}, dropped...)
	if errors.Is(err, ErrProposed) {
		if err := s.Layout.Suggest(edit.beforeData, edit.afterData); err != nil {
			return revision{}, err
		}
	}
	if err != nil {
		return revision{}, err
	}

	s.FollowLayout()
	s.mentionEffects(edit, wasInForce)
	return edit, nil
}

// revise works out and checks an edit of the team file's content. It writes nothing.
func revise(data []byte, inForce schema.Layout, rewrite rewriteFunc) (revision, error) {
	before, _, err := schema.ReadLayout(data, nil)
	if err != nil {
		return revision{}, err
	}
	file := teamFile{Layout: before, data: data, inForce: inForce}
	edited, err := rewrite(file)
	if err != nil {
		return revision{}, err
	}
	after, _, err := schema.ReadLayout(edited, nil)
	if err != nil {
		return revision{}, err
	}
	if err := file.checkLeftovers(after); err != nil {
		return revision{}, err
	}
	return revision{before: before, after: after, beforeData: data, afterData: edited}, nil
}
