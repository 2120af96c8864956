package consent

import (
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// InForce returns the layout in force, with what had to be skipped or guessed in reading it.
func (s *Service) InForce() (schema.Layout, []schema.Warning) {
	return s.Layout.Layout, s.Layout.Warnings
}

// Unapproved returns the parts of that layout that are skipped for want of approval.
func (s *Service) Unapproved() []layout.Risk { return s.Layout.Unapproved() }

// NotApproved is why something that runs code is skipped.
func NotApproved() error {
	return schema.Unapproved.Errorf("", "it came through git or from an agent, and is not approved; %s shows it and asks",
		schema.OpApply.Action())
}

// BoardBranch returns the branch that the board lives on.
func (s *Service) BoardBranch() schema.Branch { return s.Layout.Branch }

// LayoutApplicable reports whether a readable layout is pending.
func (s *Service) LayoutApplicable() bool { return s.Layout.Pending && s.Layout.Unreadable == nil }

// LayoutEditable says why the layout cannot be edited now, if it cannot.
func (s *Service) LayoutEditable() error { return s.Layout.Editable() }

// LayoutVersion changes when either layout file does, or whether it is pending.
func (s *Service) LayoutVersion() string { return s.Layout.Version() }

// MentionLayout tells the person about a layout file that is not in force, and about mistakes in their local one.
func (s *Service) MentionLayout() {
	switch {
	case s.Layout.Unreadable != nil:
		s.Notices.Warnf("%v. The last applied layout stays in force.", s.Layout.Unreadable)
	case s.Layout.Pending:
		s.Notices.Infof("%s has changed; %s shows how, and applies it.", s.Layout.PendingFile(), schema.OpApply.Action())
	}
	s.Notices.Warn(s.Layout.BranchAbsent())
	for _, warning := range s.Layout.Warnings {
		if warning.File == schema.LocalLayoutFile {
			s.Notices.Tell(warning.Notice())
		}
	}
}

// AgentNames lists the agents that a column can name here, without looking for their programs.
func (s *Service) AgentNames() []schema.AgentName { return config.Catalog(s.Config).Names() }

// ColumnNamed returns a column of the layout in force.
func (s *Service) ColumnNamed(name string) (schema.Column, error) {
	return ColumnNamed(s.Layout.Layout, name)
}

// ColumnNamed returns the column of a layout that a person's name for it means.
func ColumnNamed(in schema.Layout, name string) (schema.Column, error) {
	column, err := gitboard.NewColumns(in, nil).Find(name)
	if err != nil {
		return schema.Column{}, err
	}
	return column.Column, nil
}
