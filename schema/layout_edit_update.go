package schema

import (
	"slices"

	"kangentic/schema/internal/jsontree"
)

// Update is what an edit does to one key. The zero Update leaves it alone.
type Update[T any] struct {
	Action UpdateAction
	Value  T
}

// UpdateAction is one of the things that can be done to a key.
type UpdateAction int

// UpdateNothing, the zero value, leaves the key alone.
const (
	UpdateNothing UpdateAction = iota
	// UpdateSet writes Value. Empty text, an empty list and 0 unset the key instead.
	UpdateSet
	// UpdateUnset deletes the key.
	UpdateUnset
	// UpdateReset writes null, by which a profile asks for the default rather than the column's value.
	UpdateReset
)

// To returns the Update that sets a key.
func To[T any](value T) Update[T] { return Update[T]{Action: UpdateSet, Value: value} }

func (u Update[T]) given() bool { return u.Action != UpdateNothing }

// keyUpdate is an Update as JSON.
type keyUpdate struct {
	key   string
	given bool
	value *jsontree.Node // nil deletes the key
}

func (u Update[T]) of(key string) keyUpdate {
	update := keyUpdate{key: key, given: u.given()}
	switch u.Action {
	case UpdateReset:
		update.value = &jsontree.Node{Kind: jsontree.Null}
	case UpdateSet:
		if value := jsontree.From(u.Value); !meansUnset(value) {
			update.value = value
		}
	}
	return update
}

func meansUnset(value *jsontree.Node) bool {
	return slices.Contains([]string{`""`, "0", "[]", "null"}, string(value.JSON()))
}

// resultIn returns the text that the key has in an object once the update is applied.
func (u keyUpdate) resultIn(object *jsontree.Node) string {
	switch {
	case !u.given:
		return object.TextOf(u.key)
	case u.value == nil:
		return ""
	}
	return u.value.Text
}

// omitting is for a key that the desktop app leaves out when it has its default.
func omitting[T comparable](u Update[T], fallback T) Update[T] {
	if u.Action == UpdateSet && u.Value == fallback {
		u.Action = UpdateUnset
	}
	return u
}

func applyUpdates(node *jsontree.Node, order []string, updates ...keyUpdate) {
	for _, update := range updates {
		if update.value != nil {
			node.Put(update.key, update.value, order)
		} else if update.given {
			node.Delete(update.key)
		}
	}
}

// AgentChange changes the keys that both a column and a profile can have.
type AgentChange struct {
	AutoSpawn      Update[bool]
	PermissionMode Update[PermissionMode]
	Agent          Update[AgentName]
	Model          Update[string]
	Effort         Update[string]
	HandoffContext Update[bool]
	// SessionTarget, when it changes, also sets SpawnStrategy unless that is given.
	SessionTarget  Update[SessionTarget]
	SpawnStrategy  Update[SpawnStrategy]
	PlanExitTarget Update[string] // a column's name
}

// withStrategy makes an isolated session a fresh one on each entry, and the main one resume.
func (c AgentChange) withStrategy(node *jsontree.Node, absent SessionTarget) AgentChange {
	current := SessionTarget(node.TextOf("sessionTarget"))
	if current == "" {
		current = absent
	}
	target := c.SessionTarget
	if target.Action == UpdateSet && target.Value == "" {
		target.Action = UpdateUnset
	}
	alreadySet := target.Action == UpdateSet && target.Value == current
	alreadyUnset := target.Action == UpdateUnset && current == absent
	if c.SpawnStrategy.given() || alreadySet || alreadyUnset {
		return c
	}
	c.SpawnStrategy = Update[SpawnStrategy]{Action: target.Action, Value: SpawnOrResume}
	if target.Value == TargetIsolated {
		c.SpawnStrategy.Value = SpawnAlwaysNew
	}
	return c
}

func (c AgentChange) updates() []keyUpdate {
	return []keyUpdate{
		c.AutoSpawn.of("autoSpawn"), c.PermissionMode.of("permissionMode"), c.Agent.of("agentOverride"),
		c.Model.of("modelOverride"), c.Effort.of("effortOverride"), c.HandoffContext.of("handoffContext"),
		c.SessionTarget.of("sessionTarget"), c.SpawnStrategy.of("sessionSpawnStrategy"),
		c.PlanExitTarget.of("planExitTarget"),
	}
}
