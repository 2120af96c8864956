package layoutedit

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// mentionEffects tells of what an edit has done besides what was asked.
func (s *Service) mentionEffects(edit revision, wasInForce schema.Layout) {
	s.mentionRisks(edit)
	for _, column := range edit.after.Columns {
		if hasColumn(edit.before, column.ID) {
			s.mentionLostPlanTargets(edit, column)
			s.mentionAgentChange(columnWithID(edit.before, column.ID), column)
			s.mentionNewNextColumn(edit, column)
		}
	}
	for _, column := range s.Layout.Layout.Columns {
		if column.LocalOnly && !columnWithID(wasInForce, column.ID).LocalOnly {
			s.Notices.Infof("%s still has %q, which is now a column of your own; rename or remove it there.",
				schema.LocalLayoutFile, column.Name)
		}
	}
	if edit.after.Version > edit.before.Version {
		s.Notices.Infof("%s is now version %d, which older desktop apps read only in part.",
			schema.LayoutFile, edit.after.Version)
	}
}

// mentionRisks names every new risk, since an edit can also switch on a row that someone else wrote.
func (s *Service) mentionRisks(edit revision) {
	notices := s.Notices.About(schema.AboutApproval)
	known := layout.Risks(edit.before)
	for _, risk := range layout.Risks(edit.after) {
		if slices.ContainsFunc(known, risk.Same) {
			continue
		}
		if s.Layout.Allows(risk) {
			notices.Infof("Approved in this clone: %s.", risk.Description)
		} else {
			notices.Infof("Skipped until a person runs %s: %s.", schema.OpApply.Action(), risk.Description)
		}
	}
}

// mentionAgentChange is for a column that starts an agent in place of checking or landing, or the other way round.
func (s *Service) mentionAgentChange(was, is schema.Column) {
	switch {
	case was.RunChecks && !is.RunChecks && is.AutoSpawn:
		s.Notices.Infof("%q now starts an agent, and no longer runs the checks.", is.Name)
	case was.Land && !is.Land && is.AutoSpawn:
		s.Notices.Infof("%q now starts an agent, and no longer lands cards.", is.Name)
	case was.AutoSpawn && (is.RunChecks || is.Land):
		s.Notices.Infof("%q no longer starts an agent.", is.Name)
	}
}

// mentionLostPlanTargets is for a column whose approved plans went to one that the edit has removed.
func (s *Service) mentionLostPlanTargets(edit revision, column schema.Column) {
	if target := columnWithID(edit.before, column.ID).PlanExitTarget; edit.removes(target) {
		s.Notices.Infof("%q no longer sends a card to %q when its plan is approved.", column.Name, target)
	}
	for _, profile := range edit.before.Profiles {
		target := profile.Columns[column.ID].PlanExitTarget.Value
		if target != nil && edit.removes(*target) {
			s.Notices.Infof("With profile %q, %q no longer sends a card to %q when its plan is approved.",
				profile.Name, column.Name, *target)
		}
	}
}

// removes reports whether the edit takes away the column that had exactly this name.
func (r revision) removes(name string) bool {
	was := first(r.before.Columns, func(column schema.Column) bool { return column.Name == name })
	return was.ID != "" && !hasColumn(r.after, was.ID)
}

// mentionNewNextColumn is for rows that move cards on, when another column has come, gone or moved.
func (s *Service) mentionNewNextColumn(edit revision, column schema.Column) {
	for _, row := range column.Automations.OnTurnEnd {
		if row.Type != schema.AutomationMove || row.TargetColumn != "" {
			continue
		}
		was := nextColumn(edit.before, columnWithID(edit.before, column.ID))
		is := nextColumn(edit.after, column)
		if was.ID != is.ID {
			s.Notices.Infof("Automation %q in %q moves cards to the next column, which is now %q instead of %q.",
				row.Name, column.Name, is.Name, was.Name)
		}
	}
}

// nextColumn returns the zero Column if there is none.
func nextColumn(in schema.Layout, from schema.Column) schema.Column {
	next, err := gitboard.NewColumns(in, nil).Next(&gitboard.Column{Column: from})
	if err != nil {
		return schema.Column{}
	}
	return next.Column
}

// mentionOverriddenKeys names those of the edited keys that the local file sets too.
func (s *Service) mentionOverriddenKeys(column schema.Column, edited ...string) {
	inForce := columnWithID(s.Layout.Layout, column.ID)
	var overridden []string
	for _, key := range edited {
		if key == "name" && inForce.Name == column.Name {
			continue
		}
		if slices.Contains(inForce.LocalKeys, key) {
			overridden = append(overridden, key)
		}
	}
	if len(overridden) > 0 {
		s.mentionOverride(fmt.Sprintf("%s of %q", strings.Join(overridden, ", "), column.Name))
	}
}

func (s *Service) mentionOverride(what string) {
	s.Notices.Infof("%s overrides %s, so you will not see this change; your teammates will.",
		schema.LocalLayoutFile, what)
}
