package schema

import (
	"strings"

	"kangentic/schema/internal/jsontree"
)

func readProfiles(team *layoutObject, columns *columnDrafts) []Profile {
	var profiles []Profile
	seen := map[string]bool{}
	for _, node := range team.list("profiles") {
		profile := Profile{
			ID:      entryID(node),
			Name:    strings.TrimSpace(node.TextOf("name")),
			Columns: map[ColumnID]ProfileColumn{},
		}
		o := team.child(node, named("profile", profile.Name))
		if profile.ID == "" || profile.Name == "" || seen[profile.ID] {
			o.warnOfMistake(node, "it needs a name and an id of its own; skipped")
			continue
		}
		seen[profile.ID] = true
		o.known = []string{"id", "name"}
		profile.Description = o.text("description")
		if entries := o.typed("columns", jsontree.Object, "an object"); entries != nil {
			for _, entry := range entries.Members {
				profile.readColumn(o, entry, columns)
			}
		}
		o.checkKeys()
		profiles = append(profiles, profile)
	}
	return profiles
}

// readColumn keeps an entry even if its column is gone, since the column may come back.
func (p *Profile) readColumn(profile *layoutObject, entry jsontree.Member, columns *columnDrafts) {
	id := ColumnID(entry.Key)
	name := entry.Key
	if draft := columns.byID[id]; draft != nil {
		name = draft.name
	}
	o := profile.child(entry.Value, named("column", name))
	if entry.Value.Kind != jsontree.Object {
		o.warn(entry.Value, "its settings are not an object; ignored")
		return
	}
	text := (*layoutObject).text
	flag := func(o *layoutObject, key string) bool { return o.flag(key, false) }
	agent := func(o *layoutObject, key string) AgentName { return AgentName(o.text(key)) }
	p.Columns[id] = ProfileColumn{
		AgentOverride:        readOverride(o, "agentOverride", agent),
		ModelOverride:        readOverride(o, "modelOverride", text),
		EffortOverride:       readOverride(o, "effortOverride", text),
		PermissionMode:       readOverride(o, "permissionMode", readPermissionMode),
		AutoSpawn:            readOverride(o, "autoSpawn", flag),
		HandoffContext:       readOverride(o, "handoffContext", flag),
		SessionTarget:        readOverride(o, "sessionTarget", readSessionTarget),
		SessionSpawnStrategy: readOverride(o, "sessionSpawnStrategy", readSpawnStrategy),
		PlanExitTarget:       readOverride(o, "planExitTarget", columns.readColumnName),
	}
	o.checkKeys()
}

func readOverride[T comparable](o *layoutObject, key string, read func(*layoutObject, string) T) Override[T] {
	node := o.get(key)
	if node == nil {
		return Override[T]{Set: o.node.Has(key)}
	}
	var zero T
	value := read(o, key)
	// Text that is empty or was ignored inherits, but false is a value.
	if _, isFlag := any(zero).(bool); value == zero && !isFlag {
		return Override[T]{}
	}
	return Override[T]{Set: true, Value: &value}
}
