package consent

import (
	"cmp"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// ChecksState says whether the team has checks, and whether they may run.
type ChecksState string

// Unapproved and unreadable checks refuse a landing. They are never skipped.
const (
	ChecksNone       ChecksState = "none"
	ChecksApproved   ChecksState = "approved"
	ChecksUnapproved ChecksState = "unapproved"
	ChecksUnreadable ChecksState = "unreadable"
)

// TeamChecks is the checks of the layout in force, which no task's branch can change.
type TeamChecks struct {
	State ChecksState
	// List may run only if Refusal is nil.
	List []schema.Check
	// Refusal names the cause and the way out, if the checks are unapproved or unreadable.
	Refusal error
}

// Checks returns the team's checks. Its answer covers the approval of runChecks columns too.
// It reads the board branch's layout, so ask once for many cards.
func (s *Service) Checks() TeamChecks {
	list, err := s.Layout.Checks()
	checks := TeamChecks{List: list, Refusal: err}
	switch {
	case err == nil && len(list) == 0:
		checks.State = ChecksNone
	case err == nil:
		checks.State = ChecksApproved
	case schema.KindOf(err) == schema.ErrorUnapproved:
		checks.State = ChecksUnapproved
	default:
		checks.State = ChecksUnreadable
	}
	return checks
}

// ApproveTemplate approves what a person has chosen by naming the template of a new board, and nothing else.
func (s *Service) ApproveTemplate(template schema.Template) error {
	file, err := schema.NewLayoutFile(template, "")
	if err != nil {
		return err
	}
	chosen, _, err := schema.ReadLayout(file, nil)
	if err != nil || !s.Caller.IsPerson() {
		return err
	}
	for _, risk := range layout.Risks(chosen) {
		if s.Layout.Allows(risk) {
			continue
		}
		if err := s.Layout.Approve(risk); err != nil {
			return err
		}
		s.Notices.About(schema.AboutApproval).Infof("Approved in this clone: %s.", risk.Description)
	}
	return nil
}

// LandStrategy returns the team's strategy, or the default.
func (s *Service) LandStrategy() schema.LandStrategy {
	return cmp.Or(s.Layout.Layout.LandStrategy, schema.LandSquash)
}

// LandVia returns the team's way to land, or the default. One that reaches the remote comes with an error until it is
// approved.
func (s *Service) LandVia() (schema.LandVia, error) {
	via := cmp.Or(s.Layout.Layout.LandVia, schema.LandLocal)
	if risk := layout.LandViaRisk(via); !s.Layout.Allows(risk) {
		return via, layout.UnapprovedError{What: `landVia "` + string(via) + `"`, Risk: risk}
	}
	return via, nil
}

// AutoLands reports whether a column lands its cards with no person. It warns if only approval is lacking.
func (s *Service) AutoLands(column schema.Column) bool {
	if column.AutoLand && !s.Layout.Allows(layout.AutoLandRisk(column)) {
		s.warnSkipped("autoLand in " + column.Name)
		return false
	}
	return column.AutoLand
}

// DevCommand returns the command that starts a task's dev server, or "" if there is none. It is an error if the
// command waits for approval.
func (s *Service) DevCommand() (string, error) {
	command := s.Layout.Layout.DevCommand
	if strings.TrimSpace(command) == "" {
		return "", nil
	}
	if risk := layout.DevCommandRisk(command); !s.Layout.Allows(risk) {
		return "", layout.UnapprovedError{What: "devCommand", Risk: risk}
	}
	return command, nil
}
