package layoutedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// teamFile is kangentic.json as an edit finds it: without the local file, and
// without what earlier files left in force.
type teamFile struct {
	schema.Layout
	data    []byte
	inForce schema.Layout
}

// columnWithID returns the zero Column if there is none.
func columnWithID(in schema.Layout, id schema.ColumnID) schema.Column {
	return entryWhere(in.Columns, func(column schema.Column) bool { return column.ID == id })
}

func entryWhere[T any](entries []T, matches func(T) bool) (entry T) {
	if at := slices.IndexFunc(entries, matches); at >= 0 {
		return entries[at]
	}
	return entry
}

func onlyLocal(kind, name string) error {
	return fmt.Errorf("%s %q is only in %s, which these commands leave alone; edit that file by hand", kind, name, schema.LocalLayoutFile)
}

func leftOver(column schema.Column) error {
	return fmt.Errorf("column %q is left over from an earlier %s; first put it in the file with `kangentic column add`, or drop it with `kangentic column remove`",
		column.Name, schema.LayoutFile)
}

// gone reports whether the column that had this exact name was removed.
func gone(before, after schema.Layout, name string) bool {
	was := entryWhere(before.Columns, func(column schema.Column) bool { return column.Name == name })
	return was.ID != "" && columnWithID(after, was.ID).ID == ""
}

func nextColumn(in schema.Layout, from schema.Column) schema.Column {
	if next, err := gitboard.NewColumns(in, nil).Next(&gitboard.Column{Column: from}); err == nil {
		return next.Column
	}
	return schema.Column{}
}

// editLayout rewrites the team file and applies it. It returns what the file held, and holds.
func (s *Service) editLayout(rewrite func(teamFile) ([]byte, error), dropped ...schema.ColumnID) (before, after schema.Layout, err error) {
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return before, after, err
	}
	var was, suggested []byte
	consent := layout.Consent(s.Caller.Actor == schema.ActorPerson)
	inForce := s.Layout.Layout
	err = s.Layout.Edit(consent, func(data []byte) (edited []byte, err error) {
		if before, _, err = schema.ReadLayout(data, nil); err != nil {
			return nil, err
		}
		file := teamFile{before, data, inForce}
		if edited, err = rewrite(file); err != nil {
			return nil, err
		}
		if after, _, err = schema.ReadLayout(edited, nil); err != nil {
			return nil, err
		}
		if err = file.checkLeftovers(after); err == nil && consent != layout.Approving && s.waitsForPerson(before, after) {
			was = data
			suggested = edited
			err = ErrProposed
		}
		return edited, err
	}, dropped...)
	if errors.Is(err, ErrProposed) {
		err = cmp.Or(s.Layout.Suggest(was, suggested), err)
	}
	if err != nil {
		return schema.Layout{}, schema.Layout{}, err
	}
	s.FollowLayout()
	s.mentionRisks(before, after)
	s.mentionRerouting(before, after)
	for _, column := range s.Layout.Layout.Columns {
		if column.LocalOnly && !columnWithID(inForce, column.ID).LocalOnly {
			s.Notices.Infof("%s still has %q, which is now a column of your own; rename or remove it there.", schema.LocalLayoutFile, column.Name)
		}
	}
	if after.Version > before.Version {
		s.Notices.Infof("%s is now version %d, which older desktop apps read only in part.", schema.LayoutFile, after.Version)
	}
	return before, after, nil
}

// column returns the file's version of the column that a person names, so that no local name gets into it.
func (f teamFile) column(name string) (schema.Column, error) {
	seen, err := consent.ColumnNamed(f.inForce, name)
	if err != nil {
		if written, fileErr := consent.ColumnNamed(f.Layout, name); fileErr == nil {
			return written, nil
		}
		return seen, err
	}
	written := columnWithID(f.Layout, seen.ID)
	switch {
	case seen.LocalOnly:
		return written, onlyLocal("column", seen.Name)
	case written.ID == "":
		return written, leftOver(seen)
	default:
		return written, nil
	}
}

// respell replaces a column's name as a person gave it with the file's.
func (f teamFile) respell(names ...*string) error {
	for _, name := range names {
		if *name != "" {
			column, err := f.column(*name)
			*name = column.Name
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLeftovers refuses an edit that makes the file speak for what it was
// silent about, since that would drop columns or rows that are in force.
func (f teamFile) checkLeftovers(edited schema.Layout) error {
	for _, column := range f.inForce.Columns {
		was := columnWithID(f.Layout, column.ID)
		is := columnWithID(edited, column.ID)
		switch {
		case column.LocalOnly:
		case was.ID == "" && is.ID == "" && edited.Canonical && !f.Canonical:
			return leftOver(column)
		case was.KeepAutomations && is.ID != "" && !is.KeepAutomations && !overridesRows(column) && len(automationsOf(column)) > 0:
			return fmt.Errorf("column %q has automations from an earlier %s, which this edit would drop; "+
				"first copy them into the file from `kangentic layout --json`, or write `\"automations\": {}` there", column.Name, schema.LayoutFile)
		}
	}
	return nil
}

// mentionRisks names them all, since an edit can also wake a row that someone else wrote.
func (s *Service) mentionRisks(before, after schema.Layout) {
	known := layout.Risks(before)
	for _, risk := range layout.Risks(after) {
		switch {
		case slices.ContainsFunc(known, risk.Same):
		case s.Layout.Allows(risk):
			s.Notices.Infof("Approved in this clone: %s.", risk.Description)
		default:
			s.Notices.Infof("Skipped until a person runs `kangentic apply`: %s.", risk.Description)
		}
	}
}

// mentionRerouting says where cards now go elsewhere because another column came, went or moved.
func (s *Service) mentionRerouting(before, after schema.Layout) {
	for _, is := range after.Columns {
		was := columnWithID(before, is.ID)
		if was.ID == "" {
			continue
		}
		if gone(before, after, was.PlanExitTarget) {
			s.Notices.Infof("%q no longer sends a card to %q when its plan is approved.", is.Name, was.PlanExitTarget)
		}
		for _, profile := range before.Profiles {
			if target := profile.Columns[is.ID].PlanExitTarget.Value; target != nil && gone(before, after, *target) {
				s.Notices.Infof("With profile %q, %q no longer sends a card to %q when its plan is approved.", profile.Name, is.Name, *target)
			}
		}
		for _, row := range is.Automations.OnTurnEnd {
			if row.Type != schema.AutomationMove || row.TargetColumn != "" {
				continue
			}
			from := nextColumn(before, was)
			to := nextColumn(after, is)
			if from.ID != to.ID {
				s.Notices.Infof("Automation %q in %q moves cards to the next column, which is now %q instead of %q.", row.Name, is.Name, to.Name, from.Name)
			}
		}
	}
}

func (s *Service) mentionOverride(what string) {
	s.Notices.Infof("%s overrides %s, so you will not see this change; your teammates will.", schema.LocalLayoutFile, what)
}
