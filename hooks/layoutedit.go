package hooks

import (
	"context"

	"kangentic/hooks/internal/layoutedit"
	"kangentic/schema"
)

// Automation is a row with where it stands.
type Automation = layoutedit.Automation

// ErrProposed says that an edit is in kangentic.json, and takes effect only when a person applies it.
var ErrProposed = layoutedit.ErrProposed

// Automations returns the rows in force in a column, or in all of them if none is named.
func (p *Project) Automations(columnName string) ([]Automation, error) {
	return p.rooms.LayoutEdit.Automations(columnName)
}

// AddAutomation adds a row to a column of the team file.
func (p *Project) AddAutomation(column string, change schema.AutomationChange, place schema.Place) (Automation, error) {
	return p.rooms.LayoutEdit.AddAutomation(column, change, place)
}

// EditAutomation changes a row of the team file.
func (p *Project) EditAutomation(column, name string, change schema.AutomationChange) (Automation, error) {
	return p.rooms.LayoutEdit.EditAutomation(column, name, change)
}

// MoveAutomation puts a row in another place in its group.
func (p *Project) MoveAutomation(column, name string, place schema.Place) (Automation, error) {
	return p.rooms.LayoutEdit.MoveAutomation(column, name, place)
}

// RemoveAutomation removes a row from the team file.
func (p *Project) RemoveAutomation(column, name string) (Automation, error) {
	return p.rooms.LayoutEdit.RemoveAutomation(column, name)
}

// SetAutomations makes a column's rows those listed, in that order.
// A row that the column has already keeps what the list does not give.
func (p *Project) SetAutomations(column string, rows []schema.AutomationChange) ([]Automation, error) {
	return p.rooms.LayoutEdit.SetAutomations(column, rows)
}

// AddColumn adds a column to the team file. Like every edit, it is in force at
// once, and returns the entry as that file has it.
func (p *Project) AddColumn(change schema.ColumnChange, place schema.Place) (schema.Column, error) {
	return p.rooms.LayoutEdit.AddColumn(change, place)
}

// EditColumn changes a column of the team file.
func (p *Project) EditColumn(name string, change schema.ColumnChange) (schema.Column, error) {
	return p.rooms.LayoutEdit.EditColumn(name, change)
}

// MoveColumn puts a column in another place between To Do and Done.
func (p *Project) MoveColumn(name string, place schema.Place) (schema.Column, error) {
	return p.rooms.LayoutEdit.MoveColumn(name, place)
}

// RemoveColumn removes a column that holds no cards, also one that only an earlier team file had.
func (p *Project) RemoveColumn(ctx context.Context, name string) (schema.Column, error) {
	return p.rooms.LayoutEdit.RemoveColumn(ctx, name)
}

// AddProfile adds a profile to the team file. The change's agent settings are for the named column.
func (p *Project) AddProfile(column string, change schema.ProfileChange, place schema.Place) (schema.Profile, error) {
	return p.rooms.LayoutEdit.AddProfile(column, change, place)
}

// EditProfile changes a profile. The change's agent settings are for the named column.
func (p *Project) EditProfile(name, column string, change schema.ProfileChange) (schema.Profile, error) {
	return p.rooms.LayoutEdit.EditProfile(name, column, change)
}

// SaveProfile adds a profile, or with a name changes that one, for several columns in one edit.
func (p *Project) SaveProfile(
	name string, change schema.ProfileChange, columns map[string]schema.AgentChange,
) (schema.Profile, error) {
	return p.rooms.LayoutEdit.SaveProfile(name, change, columns)
}

// MoveProfile puts a profile in another place in the list.
func (p *Project) MoveProfile(name string, place schema.Place) (schema.Profile, error) {
	return p.rooms.LayoutEdit.MoveProfile(name, place)
}

// RemoveProfile removes a profile.
func (p *Project) RemoveProfile(name string) (schema.Profile, error) {
	return p.rooms.LayoutEdit.RemoveProfile(name)
}

// AddShortcut adds a shortcut to the team file.
func (p *Project) AddShortcut(change schema.ShortcutChange, place schema.Place) (Shortcut, error) {
	return p.rooms.LayoutEdit.AddShortcut(change, place)
}

// EditShortcut changes a shortcut of the team file.
func (p *Project) EditShortcut(label string, change schema.ShortcutChange) (Shortcut, error) {
	return p.rooms.LayoutEdit.EditShortcut(label, change)
}

// MoveShortcut puts a shortcut in another place in the list.
func (p *Project) MoveShortcut(label string, place schema.Place) (Shortcut, error) {
	return p.rooms.LayoutEdit.MoveShortcut(label, place)
}

// RemoveShortcut removes a shortcut from the team file.
func (p *Project) RemoveShortcut(label string) (Shortcut, error) {
	return p.rooms.LayoutEdit.RemoveShortcut(label)
}
