package layoutedit

import (
	"fmt"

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

// column returns the file's version of the column that a person names, so that no local name gets into the file.
func (f teamFile) column(name string) (schema.Column, error) {
	inForce, err := consent.ColumnNamed(f.inForce, name)
	if err != nil {
		// The local file may have renamed it.
		if written, fileErr := consent.ColumnNamed(f.Layout, name); fileErr == nil {
			return written, nil
		}
		return schema.Column{}, err
	}
	if inForce.LocalOnly {
		return schema.Column{}, onlyLocalError("column", inForce.Name)
	}
	if !hasColumn(f.Layout, inForce.ID) {
		return schema.Column{}, leftoverError(inForce)
	}
	return columnWithID(f.Layout, inForce.ID), nil
}

// resolveColumns replaces each name that a person gave for a column with the name that the file has for it.
// An empty name stays empty.
func (f teamFile) resolveColumns(names ...*string) error {
	for _, name := range names {
		if *name == "" {
			continue
		}
		column, err := f.column(*name)
		if err != nil {
			return err
		}
		*name = column.Name
	}
	return nil
}

// checkLeftovers refuses an edit that would drop columns or rows that an earlier file left in force.
// They stay only while the file says nothing about them.
func (f teamFile) checkLeftovers(edited schema.Layout) error {
	becomesCanonical := edited.Canonical && !f.Canonical
	for _, column := range f.inForce.Columns {
		if column.LocalOnly {
			continue
		}
		was := columnWithID(f.Layout, column.ID)
		is := columnWithID(edited, column.ID)
		if was.ID == "" && is.ID == "" && becomesCanonical {
			return leftoverError(column)
		}
		gainsOwnRows := was.KeepAutomations && is.ID != "" && !is.KeepAutomations
		if gainsOwnRows && !hasLocalRows(column) && len(automationsOf(column)) > 0 {
			return leftoverRowsError(column)
		}
	}
	return nil
}

func onlyLocalError(kind, name string) error {
	return fmt.Errorf("%s %q is only in %s, which these commands leave alone; edit that file by hand",
		kind, name, schema.LocalLayoutFile)
}

func leftoverError(column schema.Column) error {
	return schema.Errorf("column %q is left over from an earlier %s; "+
		"first put it in the file with %s, or drop it with %s",
		column.Name, schema.LayoutFile, schema.OpColumnAdd.Action(), schema.OpColumnRemove.Action())
}

func leftoverRowsError(column schema.Column) error {
	return schema.Errorf("column %q has automations from an earlier %s, which this edit would drop; "+
		"first copy them into the file from %s, or write `\"automations\": {}` there",
		column.Name, schema.LayoutFile, schema.OpLayout.Action().With("json", ""))
}
