package gitboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kangentic/schema"
)

// ColumnRef is a column as an event named it. The layout may have changed since.
type ColumnRef struct {
	ID   schema.ColumnID
	Name string
	Role schema.Role
}

func (r ColumnRef) same(other ColumnRef) bool {
	if r.Role == schema.RoleBacklog || other.Role == schema.RoleBacklog {
		return r.Role == other.Role
	}
	sameID := r.ID != "" && r.ID == other.ID
	sameRole := r.Role != "" && r.Role == other.Role
	return sameID || sameRole || strings.EqualFold(r.Name, other.Name)
}

// Column is a column of the board.
type Column struct {
	schema.Column
	// Ghost is true for a column that left the layout while it held cards.
	Ghost bool
}

// Is reports whether two values are the same column.
func (c *Column) Is(other *Column) bool {
	return c.ID == other.ID && c.Name == other.Name && c.Role == other.Role
}

// Columns is the board's columns, from To Do to Done.
type Columns []*Column

// NewColumns returns the layout's columns, with a ghost before Done for each of used that it lacks.
func NewColumns(layout schema.Layout, used []ColumnRef) Columns {
	var columns Columns
	for _, column := range layout.Columns {
		columns = append(columns, &Column{Column: column})
	}
	for _, ref := range used {
		if ref.Role != schema.RoleBacklog && ref.Role != schema.RoleWorkflow && columns.match(ref) == nil {
			columns = slices.Insert(columns, len(columns)-1, ghost(ref))
		}
	}
	return columns
}

func ghost(ref ColumnRef) *Column {
	name := cmp.Or(ref.Name, string(ref.ID), "(no column)")
	return &Column{Column: schema.Column{ID: ref.ID, Name: name}, Ghost: true}
}

// match looks by id, then by name, then by role, and among real columns before ghosts.
func (cs Columns) match(ref ColumnRef) *Column {
	name := ghost(ref).Name
	tests := []func(*Column) bool{
		func(c *Column) bool { return ref.ID != "" && c.ID == ref.ID },
		func(c *Column) bool { return c.Name == name },
		func(c *Column) bool { return strings.EqualFold(c.Name, name) },
		func(c *Column) bool { return ref.Role != "" && c.Role == ref.Role },
	}
	for _, amongGhosts := range []bool{false, true} {
		for _, matches := range tests {
			for _, column := range cs {
				if column.Ghost == amongGhosts && matches(column) {
					return column
				}
			}
		}
	}
	return nil
}

// Of returns the column that holds a card with this reference.
func (cs Columns) Of(ref ColumnRef) *Column {
	switch ref.Role {
	case schema.RoleBacklog:
		return Backlog()
	case schema.RoleWorkflow:
		return &workflows
	}
	for _, column := range cs {
		if column.ID == ref.ID && !column.Ghost {
			return column
		}
	}
	if column := cs.match(ref); column != nil {
		return column
	}
	return ghost(ref)
}

// Todo returns the first column.
func (cs Columns) Todo() *Column { return cs[0] }

// Names lists the columns' names.
func (cs Columns) Names() []string {
	names := make([]string, len(cs))
	for i, column := range cs {
		names[i] = column.Name
	}
	return names
}

// Find returns the column that a person means: by its name, or by the start of
// it, ignoring case, spaces, hyphens and underscores.
func (cs Columns) Find(name string) (*Column, error) {
	typed := squash(name)
	strictestFirst := []func(*Column) bool{
		func(c *Column) bool { return c.Name == name },
		func(c *Column) bool { return strings.EqualFold(c.Name, name) },
		func(c *Column) bool { return squash(c.Name) == typed },
		func(c *Column) bool { return typed != "" && strings.HasPrefix(squash(c.Name), typed) },
	}
	for _, matches := range strictestFirst {
		found := filter(cs, matches)
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return nil, schema.Invalid.Lookupf("column", name, "column %q is ambiguous: it could be %s",
				name, quoteAll(found.Names(), " or "))
		}
	}
	if nearest := schema.Nearest(name, cs.Names()); len(nearest) > 0 {
		return nil, schema.Unknown.Lookupf("column", name, "no column %q; did you mean %s?",
			name, quoteAll(nearest, " or "))
	}
	return nil, schema.Unknown.Lookupf("column", name, "no column %q; the columns are %s",
		name, quoteAll(cs.Names(), ", "))
}

// Next returns the column to the right of from, passing over ghosts and hidden columns.
func (cs Columns) Next(from *Column) (*Column, error) {
	if from.Ghost {
		return nil, fmt.Errorf("column %q is no longer in the layout, so it has no next one; name a column", from.Name)
	}
	at := slices.IndexFunc(cs, from.Is)
	for _, column := range cs[at+1:] {
		hidden := column.Archived && column.Role != schema.RoleDone
		if !column.Ghost && !hidden {
			return column, nil
		}
	}
	return nil, fmt.Errorf("%q is the last column; name a column", from.Name)
}

// FirstWithAgents returns the first column that runs agents.
func (cs Columns) FirstWithAgents() (*Column, error) {
	for _, column := range cs {
		if column.AutoSpawn && !column.Archived {
			return column, nil
		}
	}
	return nil, schema.Conflict.Errorf("", `no column runs agents; set "autoSpawn": true on one in %s, then run %s`,
		schema.LayoutFile, schema.OpApply.Action())
}

// squash returns a name in lower case, without spaces, hyphens and underscores.
func squash(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '-' || r == '_' })
	return strings.Join(words, "")
}

func quoteAll(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, separator)
}
