package layoutedit

import (
	"slices"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// ListedCheck is a check, and whether its command is approved.
type ListedCheck struct {
	schema.Check
	Unapproved bool `json:"unapproved"`
}

// CheckList is the checks in force.
type CheckList struct {
	State  consent.ChecksState `json:"state"`
	Checks []ListedCheck       `json:"checks"`
	// Refusal says why the checks cannot run, if they are unapproved or unreadable.
	Refusal string `json:"refusal,omitempty"`
	// Proposed is the project's own test command, while the board has no checks.
	Proposed *schema.Check `json:"proposed,omitempty"`
}

// Checks returns the checks in force.
func (s *Service) Checks() CheckList {
	team := s.Consent.Checks()
	list := CheckList{State: team.State, Checks: []ListedCheck{}}
	for _, check := range team.List {
		list.Checks = append(list.Checks, s.listed(check))
	}
	if team.Refusal != nil {
		list.Refusal = team.Refusal.Error()
	}
	if team.State == consent.ChecksNone {
		list.Proposed = testCheck(s.Layout.Checkout())
	}
	return list
}

func (s *Service) listed(check schema.Check) ListedCheck {
	return ListedCheck{Check: check, Unapproved: !s.Layout.Allows(layout.CheckRisk(check))}
}

// AddCheck adds a check to the team file. Only a person may, since the checks judge the agents' work.
func (s *Service) AddCheck(check schema.Check) (ListedCheck, error) {
	if err := s.Caller.NeedsPerson(schema.OpChecksAdd.Action()); err != nil {
		return ListedCheck{}, err
	}
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) { return schema.AddCheck(file.data, check) })
	if err != nil {
		return ListedCheck{}, err
	}
	return s.listed(edit.after.Checks[len(edit.after.Checks)-1]), nil
}

// RemoveCheck removes a check from the team file, and returns it. Only a person may.
func (s *Service) RemoveCheck(name string) (schema.Check, error) {
	if err := s.Caller.NeedsPerson(schema.OpChecksRemove.Action()); err != nil {
		return schema.Check{}, err
	}
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) { return schema.RemoveCheck(file.data, name) })
	if err != nil {
		return schema.Check{}, err
	}
	if len(edit.after.Checks) == 0 {
		s.Notices.Infof("No check is left, so work lands unchecked.")
	}
	for _, check := range edit.before.Checks {
		if !slices.Contains(edit.after.Checks, check) {
			return check, nil
		}
	}
	return schema.Check{Name: strings.TrimSpace(name)}, nil // it was one that could not be read
}
