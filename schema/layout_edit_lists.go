package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"kangentic/schema/internal/jsontree"
)

// ProfileChange is an edit to a profile.
type ProfileChange struct {
	Name        Update[string]
	Description Update[string]
	// Column is the one that AgentChange is for.
	Column ColumnID
	AgentChange
}

// ShortcutChange is an edit to a shortcut.
type ShortcutChange struct {
	Label   Update[string]
	Icon    Update[string]
	Command Update[string]
	Display Update[ShortcutDisplay]
}

// AddProfile returns the team file with a new profile.
func AddProfile(team []byte, change ProfileChange, place Place) ([]byte, error) {
	return profileList().add(team, change.Name.Value, place, change.applyTo)
}

// EditProfile returns the team file with the profile of that name or id changed.
func EditProfile(team []byte, name string, change ProfileChange) ([]byte, error) {
	return profileList().edit(team, name, change.Name, change.applyTo)
}

// MoveProfile returns the team file with a profile in another place.
func MoveProfile(team []byte, name string, place Place) ([]byte, error) {
	return profileList().move(team, name, place)
}

// RemoveProfile returns the team file without a profile.
func RemoveProfile(team []byte, name string) ([]byte, error) { return profileList().remove(team, name) }

// AddShortcut returns the team file with a new shortcut.
func AddShortcut(team []byte, change ShortcutChange, place Place) ([]byte, error) {
	change.Command.Action = UpdateSet
	return shortcutList().add(team, change.Label.Value, place, change.applyTo)
}

// EditShortcut returns the team file with the shortcut of that label or id changed.
func EditShortcut(team []byte, label string, change ShortcutChange) ([]byte, error) {
	return shortcutList().edit(team, label, change.Label, change.applyTo)
}

// MoveShortcut returns the team file with a shortcut in another place.
func MoveShortcut(team []byte, label string, place Place) ([]byte, error) {
	return shortcutList().move(team, label, place)
}

// RemoveShortcut returns the team file without a shortcut.
func RemoveShortcut(team []byte, label string) ([]byte, error) {
	return shortcutList().remove(team, label)
}

func (c ProfileChange) applyTo(e *layoutEdit, profile *jsontree.Node) error {
	order := []string{"id", "name", "description", "columns"}
	applyUpdates(profile, order, c.Description.of("description"))
	entries := profile.Ensure("columns", jsontree.Object, order)
	if c.AgentChange == (AgentChange{}) {
		return nil
	}
	if c.Column == "" {
		return errors.New("a profile's agent settings are for one column at a time; name the column")
	}
	column, err := e.column(c.Column)
	if err != nil {
		return err
	}
	entryOrder := []string{
		"agentOverride", "modelOverride", "effortOverride", "permissionMode", "autoSpawn", "handoffContext",
		"sessionTarget", "sessionSpawnStrategy", "planExitTarget",
	}
	// This error waits, since a column that runs no agents is the better reason to give.
	err = e.checked(func() {
		entry := entries.Ensure(string(column.id), jsontree.Object, nil)
		applyUpdates(entry, entryOrder, c.withStrategy(entry, "").updates()...)
	})
	entries.Prune(string(column.id))
	if !entries.Has(string(column.id)) {
		return err
	}
	if column.role != "" {
		return fmt.Errorf("no agent runs in %q, so a profile changes nothing there; name another column", column.name)
	}
	e.writeIDs() // the desktop app would give the column a random one
	return err
}

func (c ShortcutChange) applyTo(e *layoutEdit, shortcut *jsontree.Node) error {
	if c.Command.given() && strings.TrimSpace(c.Command.Value) == "" {
		return errors.New("a shortcut does nothing without a command; give one")
	}
	return e.checked(func() {
		applyUpdates(shortcut, []string{"id", "label", "icon", "command", "display"},
			c.Icon.of("icon"), c.Command.of("command"), c.Display.of("display"))
	})
}

// entryList is a top-level list whose entries have an id and a name.
type entryList struct {
	kind    string // what messages call an entry
	key     string // the list's key in the file
	nameKey string // the key of an entry's name
	list    Op     // the operation that shows the entries
}

func profileList() entryList {
	return entryList{kind: "profile", key: "profiles", nameKey: "name", list: OpProfileList}
}

func shortcutList() entryList {
	return entryList{kind: "shortcut", key: "shortcuts", nameKey: "label", list: OpShortcutList}
}

type entryChange func(*layoutEdit, *jsontree.Node) error

func (l entryList) add(team []byte, name string, place Place, change entryChange) ([]byte, error) {
	return editLayout(team, func(e *layoutEdit) error {
		if err := l.checkShape(e); err != nil {
			return err
		}
		name, err := l.freeName(e, name, nil)
		if err != nil {
			return err
		}
		entry := newObject("id", l.freeID(e, name))
		entry.Set(l.nameKey, jsontree.From(name))
		if err := l.place(e, entry, place); err != nil {
			return err
		}
		return change(e, entry)
	})
}

func (l entryList) checkShape(e *layoutEdit) error {
	if list := e.root.Get(l.key); list != nil && list.Kind != jsontree.Array {
		return layoutErrorAt(list, "%s is not a list; correct or remove it", l.key)
	}
	return nil
}

func (l entryList) edit(team []byte, name string, rename Update[string], change entryChange) ([]byte, error) {
	return editLayout(team, func(e *layoutEdit) error {
		entry, err := l.find(e, name)
		if err != nil {
			return err
		}
		if rename.given() {
			if name, err = l.freeName(e, rename.Value, entry); err != nil {
				return err
			}
			entry.Put(l.nameKey, jsontree.From(name), nil)
		}
		return change(e, entry)
	})
}

func (l entryList) move(team []byte, name string, place Place) ([]byte, error) {
	return l.edit(team, name, Update[string]{}, func(e *layoutEdit, entry *jsontree.Node) error {
		return l.place(e, entry, place)
	})
}

func (l entryList) remove(team []byte, name string) ([]byte, error) {
	return l.edit(team, name, Update[string]{}, func(e *layoutEdit, entry *jsontree.Node) error {
		e.root.Get(l.key).Remove(entry)
		return nil
	})
}

func (l entryList) place(e *layoutEdit, entry *jsontree.Node, place Place) error {
	var anchor *jsontree.Node
	if place.Anchor != "" {
		var err error
		if anchor, err = l.find(e, place.Anchor); err != nil {
			return err
		}
	}
	list := e.root.Ensure(l.key, jsontree.Array, topLevelKeys())
	putBeside(list, entry, anchor, place.After)
	return nil
}

func (l entryList) entries(e *layoutEdit) []*jsontree.Node { return e.reader(e.root).list(l.key) }

func (l entryList) find(e *layoutEdit, name string) (*jsontree.Node, error) {
	var found []*jsontree.Node
	var names []string
	for _, entry := range l.entries(e) {
		if name != "" && entryID(entry) == name {
			return entry, nil
		}
		names = append(names, entry.TextOf(l.nameKey))
		if name != "" && nameKey(entry.TextOf(l.nameKey)) == nameKey(name) {
			found = append(found, entry)
		}
	}
	switch len(found) {
	case 0:
		return nil, notInFile(l.kind, name, names, l.list)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d %s are named %q; give the id of one, or rename one in %s",
		len(found), l.key, name, LayoutFile)
}

func (l entryList) freeName(e *layoutEdit, name string, owner *jsontree.Node) (string, error) {
	name, err := cleanName(l.kind, name)
	if err != nil {
		return "", err
	}
	for _, entry := range l.entries(e) {
		if entry != owner && nameKey(entry.TextOf(l.nameKey)) == nameKey(name) {
			return "", nameTaken(l.kind, entry.TextOf(l.nameKey))
		}
	}
	return name, nil
}

// freeID derives an id, so that two people who make the same edit write the same bytes.
func (l entryList) freeID(e *layoutEdit, name string) string {
	id := nameKey(name)
	for {
		id = uuid.NewSHA1(uuid.NameSpaceURL, []byte("kangentic:"+l.kind+":"+id)).String()
		if !slices.ContainsFunc(l.entries(e), func(entry *jsontree.Node) bool { return entryID(entry) == id }) {
			return id
		}
	}
}
