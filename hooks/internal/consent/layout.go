package consent

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// Proposal is what applying the checkout's layout would do, or did.
type Proposal struct {
	layout.Proposal
	Applied bool `json:"applied"`
}

func ColumnNamed(in schema.Layout, name string) (schema.Column, error) {
	column, err := gitboard.NewColumns(in, nil).Find(name)
	if err != nil {
		return schema.Column{}, err
	}
	return column.Column, nil
}

// InForce returns the layout in force, with what had to be skipped or guessed in reading it.
func (s *Service) InForce() (schema.Layout, []schema.Warning) {
	return s.Layout.Layout, s.Layout.Warnings
}

// Unapproved returns the parts of that layout that are skipped for want of approval.
func (s *Service) Unapproved() []layout.Risk { return s.Layout.Unapproved() }

// BoardBranch returns the branch that the board lives on.
func (s *Service) BoardBranch() schema.Branch { return s.Layout.Branch }

// MentionLayout tells the person about a layout file that is not in force.
func (s *Service) MentionLayout() {
	switch {
	case s.Layout.Unreadable != nil:
		s.Notices.Warnf("%v. The last applied layout stays in force.", s.Layout.Unreadable)
	case s.Layout.Pending:
		s.Notices.Infof("%s has changed; `kangentic apply` shows how, and applies it.", s.Layout.PendingFile())
	}
	for _, warning := range s.Layout.Warnings {
		if warning.File == schema.LocalLayoutFile {
			s.Notices.Warnf("%s", warning.String())
		}
	}
}

// Apply puts the pending layout in force, and approves its risks, if confirm returns nil.
// With nothing pending and nothing to approve, confirm is not called.
func (s *Service) Apply(ctx context.Context, confirm func(Proposal) error) (Proposal, error) {
	if err := s.Caller.NeedsPerson(schema.OpApply.Action()); err != nil {
		return Proposal{}, err
	}
	pins, err := s.UnapprovedPins(ctx)
	if err != nil {
		return Proposal{}, err
	}
	proposal, err := s.Layout.Propose()
	pins = append(pins, s.UnapprovedDefinitions(proposal.Layout.Columns)...)
	proposal.Approves = append(proposal.Approves, pins...)
	if err != nil || !s.Layout.Pending && len(proposal.Approves) == 0 {
		return Proposal{Proposal: proposal}, err
	}
	if err := confirm(Proposal{Proposal: proposal}); err != nil {
		return Proposal{Proposal: proposal}, err
	}
	if err = s.Layout.Apply(layout.Approving); err == nil && len(pins) > 0 {
		err = s.Layout.Approve(pins...)
	}
	s.FollowLayout()
	return Proposal{proposal, err == nil}, err
}

// AutoApply takes and approves the layout that the board branch holds, if the person has asked for that.
func (s *Service) AutoApply() error {
	if wanted := s.Config.AutoApply && (s.LayoutApplicable() || !s.Layout.Pending && len(s.Layout.Unapproved()) > 0); !wanted {
		return nil
	}
	held, consent, err := s.Layout.OnBoardBranch()
	if held && (s.Layout.Pending || consent == layout.Approving) {
		return s.applyUnasked(consent)
	}
	return err
}

// ApplyPulled is for after a pull. With auto-apply it takes the version of a
// branch that is not the board's, too, but approves nothing in it.
func (s *Service) ApplyPulled() error {
	if !s.Config.AutoApply {
		return nil
	}
	if err := s.Layout.PendInherited(); err != nil {
		return err
	}
	if held, err := s.Layout.OnCurrentBranch(); !held {
		return err
	}
	return s.ApplyUnattended()
}

// ApplyUnattended takes a pending layout with nobody there to read it. It
// approves only what the board branch holds, so that a branch switch approves nothing.
func (s *Service) ApplyUnattended() error {
	if !s.LayoutApplicable() {
		return nil
	}
	if err := s.Caller.NeedsPerson(schema.OpApply.Action()); err != nil {
		return err
	}
	_, consent, err := s.Layout.OnBoardBranch()
	if err != nil {
		return err
	}
	return s.applyUnasked(consent)
}

func (s *Service) applyUnasked(consent layout.Consent) error {
	const listed = 5
	proposal, err := s.Layout.Propose()
	if err != nil {
		return err
	}
	if err := s.Layout.Apply(consent); err != nil {
		return err
	}
	s.FollowLayout()
	s.Notices.Infof("Applied %s.", schema.LayoutFile)
	for _, change := range proposal.Changes[:min(len(proposal.Changes), listed)] {
		s.Notices.Infof("  %s", change)
	}
	if more := len(proposal.Changes) - listed; more > 0 {
		s.Notices.Infof("  and %d more", more)
	}
	for _, risk := range proposal.Approves {
		if consent == layout.Approving {
			s.Notices.Infof("  approved: %s", risk.Description)
		} else {
			s.Notices.Infof("  skipped until you run `kangentic apply`: %s", risk.Description)
		}
	}
	return nil
}

// LayoutApplicable reports whether a readable layout is pending.
func (s *Service) LayoutApplicable() bool { return s.Layout.Pending && s.Layout.Unreadable == nil }

// LayoutEditable says why the layout cannot be edited now, if it cannot.
func (s *Service) LayoutEditable() error { return s.Layout.Editable() }

// LayoutVersion changes when either layout file does, or whether it is pending.
func (s *Service) LayoutVersion() string { return s.Layout.Version() }

// AgentNames lists the agents that a column can name here, without looking for their programs.
func (s *Service) AgentNames() []schema.AgentName { return config.Catalog(s.Config).Names() }

// ColumnNamed returns a column of the layout in force.
func (s *Service) ColumnNamed(name string) (schema.Column, error) {
	return ColumnNamed(s.Layout.Layout, name)
}

// NotApproved is why something that runs code is skipped.
func NotApproved() error {
	return schema.Unapproved.Errorf("", "it came through git or from an agent, and is not approved; %s shows it and asks",
		schema.OpApply.Action())
}
