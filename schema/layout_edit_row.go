package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// AutomationChange is an edit to a row.
type AutomationChange struct {
	Name    Update[string]
	Group   AutomationGroup // empty leaves it alone
	Type    AutomationType  // likewise; a new type drops the keys that only the old one has
	Enabled Update[bool]

	Priorities Update[[]Priority]
	Labels     Update[[]Label]
	Condition  Update[string]   // words for an agent to judge
	FinalLine  Update[[]string] // patterns; a leading ! excludes
	Checks     Update[ChecksGuard]
	MaxRuns    Update[int]

	TargetColumn   Update[string] // a column's name
	Message        Update[string]
	Mode           Update[MessageMode]
	Script         Update[string]
	TimeoutMinutes Update[int]
	URL            Update[string]
	Method         Update[string]
	Title          Update[string]
	Body           Update[string]
	Headers        map[string]string // laid over the row's; an empty value removes one
}

// AutomationTypes lists the types that a new row can have.
func AutomationTypes() []AutomationType {
	return []AutomationType{
		AutomationSendMessage, AutomationRunScript, AutomationWebhook, AutomationNotify, AutomationMove,
	}
}

// keys lists the keys that only rows of this type have.
func (t AutomationType) keys() []string {
	switch t {
	case AutomationSendMessage:
		return []string{"message", "mode"}
	case AutomationRunScript:
		return []string{"script", "timeoutMinutes"}
	case AutomationWebhook:
		return []string{"url", "method", "body", "headers"}
	case AutomationNotify:
		return []string{"title", "body"}
	case AutomationMove:
		return []string{"targetColumn", "message"}
	case AutomationSpawnAgent:
		return []string{"agent", "promptTemplate", "nonInteractive"}
	}
	return nil
}

// RequiredKey returns the key without which a row of this type does nothing, if there is one.
func (t AutomationType) RequiredKey() string {
	switch t {
	case AutomationSendMessage:
		return "message"
	case AutomationRunScript:
		return "script"
	case AutomationWebhook:
		return "url"
	}
	return ""
}

// rowKeys is the order in which the desktop app writes a row.
func rowKeys() []string {
	return []string{
		"name", "type", "enabled", "filter", "condition", "finalLine", "maxRuns",
		"targetColumn", "message", "mode", "script", "timeoutMinutes", "url", "method", "title", "body", "headers",
	}
}

// ImpliedType returns Type, or else the type that the given keys point to, if any.
func (c AutomationChange) ImpliedType() AutomationType {
	switch {
	case c.Type != "":
		return c.Type
	case c.Script.given():
		return AutomationRunScript
	case c.URL.given():
		return AutomationWebhook
	case c.TargetColumn.given():
		return AutomationMove
	case c.Message.given():
		return AutomationSendMessage
	case c.Title.given():
		return AutomationNotify
	}
	return ""
}

func (c AutomationChange) fields() []keyUpdate {
	return []keyUpdate{
		c.TargetColumn.of("targetColumn"), c.Message.of("message"), c.Mode.of("mode"), c.Script.of("script"),
		c.TimeoutMinutes.of("timeoutMinutes"), c.URL.of("url"), c.Method.of("method"),
		c.Title.of("title"), c.Body.of("body"),
	}
}

// check refuses what the reader would pass over in silence.
func (c AutomationChange) check(row writtenRow) error {
	kind := cmp.Or(c.Type, row.Type)
	if kind != row.Type && !slices.Contains(AutomationTypes(), kind) {
		return fmt.Errorf("there is no type %q; use %s", kind, alternatives(AutomationTypes()))
	}
	for _, field := range append(c.fields(), keyUpdate{key: "headers", given: len(c.Headers) > 0}) {
		if field.given && !slices.Contains(kind.keys(), field.key) {
			return fmt.Errorf("a %s row has no %s; leave that out, or change the type", kind, field.key)
		}
		affected := field.given || kind != row.Type
		if affected && field.key == kind.RequiredKey() && strings.TrimSpace(field.resultIn(row.node)) == "" {
			return fmt.Errorf("a %s row does nothing without a %s; give one", kind, field.key)
		}
	}
	hasScheme := func(scheme string) bool { return strings.HasPrefix(strings.ToLower(c.URL.Value), scheme) }
	isEmpty := func(pattern string) bool { return strings.Trim(pattern, "! ") == "" }
	replacesCondition := c.Condition.given() && c.FinalLine.given()
	switch {
	case c.URL.given() && !hasScheme("https://") && !hasScheme("http://"):
		return fmt.Errorf("url %q is not a web address; start it with https:// or http://", c.URL.Value)
	case c.TimeoutMinutes.Value > maxScriptMinutes:
		return fmt.Errorf("a script can run for %d minutes at most; give a shorter timeout", maxScriptMinutes)
	case slices.ContainsFunc(c.FinalLine.Value, isEmpty):
		return errors.New("a pattern for the final line is empty; give it some text, or leave it out")
	case c.Checks.Value != "" && !slices.Contains(checksGuards(), c.Checks.Value):
		return fmt.Errorf("a row cannot depend on checks that are %q; give %s", c.Checks.Value, alternatives(checksGuards()))
	case c.changesCondition() && !replacesCondition && row.hasUnreadCondition():
		return errors.New("this version cannot read its condition, so it cannot change a part of it; " +
			"give both the condition and the final line")
	}
	return nil
}

func (r writtenRow) hasUnreadCondition() bool {
	if r.node.Get("finalLine").Is(jsontree.Object) {
		return true
	}
	readAsNone := r.Condition.Agent == "" && len(r.Condition.Patterns) == 0 && r.Condition.Checks == ""
	return readAsNone && r.node.Get("condition").Is(jsontree.Object)
}

func (c AutomationChange) applyTo(row writtenRow) {
	node := row.node
	kind := cmp.Or(c.Type, row.Type)
	if kind != row.Type || c.Message.given() {
		node.Put("type", jsontree.From(kind), rowKeys())
		if row.Type == AutomationSendMessage {
			node.Delete("command") // the older spelling of message
		}
		for _, key := range row.Type.keys() {
			if !slices.Contains(kind.keys(), key) {
				node.Delete(key)
			}
		}
	}
	applyUpdates(node, rowKeys(), c.fields()...)
	applyUpdates(node, rowKeys(), omitting(c.Enabled, true).of("enabled"), c.MaxRuns.of("maxRuns"))
	if c.Priorities.given() || c.Labels.given() {
		filter := node.Ensure("filter", jsontree.Object, rowKeys())
		applyUpdates(filter, []string{"priorities", "labels"}, c.Priorities.of("priorities"), c.Labels.of("labels"))
		node.Prune("filter")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		applyUpdates(node.Ensure("headers", jsontree.Object, rowKeys()), nil, To(c.Headers[name]).of(name))
		node.Prune("headers")
	}
	if c.changesCondition() {
		// The row's own writer knows which spelling the desktop app reads.
		spelt := jsontree.From(Automation{Condition: c.conditionOver(row.Condition)})
		for _, key := range []string{"condition", "finalLine"} {
			applyUpdates(node, rowKeys(), keyUpdate{key: key, given: true, value: spelt.Get(key)})
		}
	}
}

func (c AutomationChange) changesCondition() bool {
	return c.Condition.given() || c.FinalLine.given() || c.Checks.given()
}

func (c AutomationChange) conditionOver(condition Condition) Condition {
	if c.Checks.given() {
		condition.Checks = c.Checks.Value
	}
	if c.Condition.given() {
		condition.Agent = strings.TrimSpace(c.Condition.Value)
	}
	if c.FinalLine.given() {
		condition.Patterns = nil
		condition.FromUser = false
		for _, written := range c.FinalLine.Value {
			text, exclude := strings.CutPrefix(strings.TrimSpace(written), "!")
			condition.Patterns = append(condition.Patterns, TextPattern{Text: text, Exclude: exclude})
		}
	}
	if len(condition.Patterns) == 0 {
		return Condition{Agent: condition.Agent, Checks: condition.Checks}
	}
	return condition
}
