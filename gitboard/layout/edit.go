package layout

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/natefinch/atomic"

	"kangentic/schema"
)

// Edit rewrites the team file and applies the result at once. With Approving,
// the risks that the edit itself brings in are approved, and no others.
// Leftovers that the file does not hold stay, except the columns in dropped.
func (s *State) Edit(consent Consent, rewrite func(team []byte) ([]byte, error), dropped ...schema.ColumnID) error {
	if s.repo.Checkout == "" {
		return fmt.Errorf("a bare repository has no %s to edit; run this in one of its worktrees", schema.LayoutFile)
	}
	return s.change(func(current *record) error {
		// Read again under the lock: another command may have just written it.
		files, _, err := readCheckout(s.repo)
		if err != nil {
			return err
		}
		if err := s.checkEditable(files, current); err != nil {
			return err
		}
		edited, err := rewrite([]byte(files.Team))
		if err != nil {
			return err
		}
		next, _, err := teamFiles{Team: string(edited)}.read(nil)
		if err != nil {
			return fmt.Errorf("nothing was changed, since the result would not be readable: %w", err)
		}
		if err := s.write(files.Team, edited); err != nil {
			return err
		}
		before := current.sharedRisks()
		leftovers := current.outliving(next, dropped)
		current.Team = string(edited)
		current.Written = digest(string(edited))
		if err := current.keep(next, reconcile(leftovers, next)); err != nil {
			return err
		}
		s.incoming = current.teamFiles
		if consent == Approving {
			current.approve(slices.DeleteFunc(current.sharedRisks(), func(risk Risk) bool { return slices.ContainsFunc(before, risk.Same) }))
		}
		return nil
	})
}

// Suggest rewrites the team file like Edit, but leaves the result pending. It is refused if the file is no longer was.
func (s *State) Suggest(was, edited []byte) error {
	return s.change(func(*record) error {
		files, _, err := readCheckout(s.repo)
		if err == nil && files.Team != string(was) {
			err = errors.New(schema.LayoutFile + " has just been changed; try again")
		}
		if err != nil {
			return err
		}
		return s.write(files.Team, edited)
	})
}

// outliving returns the columns in force, less what an edit has taken out of the file. Otherwise
// reconcile would bring that back, as it does for a teammate's file that is silent about it.
func (r *record) outliving(edited schema.Layout, dropped []schema.ColumnID) (columns []schema.Column) {
	file, _, _ := teamFiles{Team: r.Team}.read(nil) // it was read when it was applied
	for _, column := range r.team().Columns {
		same := func(c schema.Column) bool { return sameColumn(c, column) }
		at := slices.IndexFunc(file.Columns, same)
		if at >= 0 && reflect.DeepEqual(file.Columns[at].Automations, column.Automations) {
			column.Automations = schema.Automations{}
		}
		if !slices.Contains(dropped, column.ID) && (at < 0 || slices.ContainsFunc(edited.Columns, same)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// Editable says why Edit would refuse, before a person is asked anything.
func (s *State) Editable() error { return s.checkEditable(s.incoming, &s.applied) }

func (s *State) checkEditable(files teamFiles, current *record) error {
	_, _, unreadable := files.read(nil)
	switch {
	case unreadable != nil:
		return unreadable
	case files.blank():
		return fmt.Errorf("%s is missing or empty here; `kangentic init` writes it again, or says where to get it", schema.LayoutFile)
	case files.same(current.teamFiles):
		return nil
	case s.Pending || !files.same(s.incoming):
		return errors.New(schema.LayoutFile + " has changes that are not applied; run `kangentic apply` first")
	}
	return fmt.Errorf("this branch's %s is older than the layout in force; edit it on %s, or merge that branch first", schema.LayoutFile, s.Branch)
}

// write keeps the file's mode, and a link to it inside the checkout.
func (s *State) write(before string, edited []byte) error {
	if before == string(edited) {
		return nil
	}
	path, err := filepath.EvalSymlinks(filepath.Join(s.repo.Checkout, schema.LayoutFile))
	if err != nil {
		return err
	}
	if inside, err := filepath.Rel(s.repo.Checkout, path); err != nil || !filepath.IsLocal(inside) {
		return fmt.Errorf("%s is a link to %s, outside the repository; edit that file by hand", schema.LayoutFile, path)
	}
	return atomic.WriteFile(path, bytes.NewReader(edited))
}
