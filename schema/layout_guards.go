package schema

import (
	"slices"
	"strings"
	"unicode"

	"kangentic/schema/internal/jsontree"
)

// readGuards reads what limits a row. A guard of the wrong type is ignored,
// unless it is an object: a newer version meant something by that, and the row
// must not run without it.
func (a *Automation) readGuards(o *layoutObject, group AutomationGroup) {
	if node := o.get("filter"); node != nil {
		var ok bool
		if a.Filter, ok = readTaskFilter(node); !ok {
			a.switchOff(o, node, "this version cannot read the filter")
		}
	}
	if !a.offForObject(o, "maxRuns") {
		a.MaxRuns = o.limit("maxRuns")
	}
	var finalLine string
	if !a.offForObject(o, "finalLine") {
		finalLine = o.text("finalLine")
	}
	if finalLine != "" && group != GroupTurnEnd {
		o.warn(o.get("finalLine"), "finalLine works only under %s; the row runs without it", GroupTurnEnd)
		finalLine = ""
	}
	a.readCondition(o, finalLine, group)

	for _, pattern := range a.Condition.Patterns {
		if !strings.ContainsFunc(pattern.Text, countsInPattern) {
			o.warn(o.node, "pattern %q has no letter, number or *, so no line can match it", pattern.Text)
		}
	}
}

// countsInPattern is false of punctuation and spaces, which matching ignores.
func countsInPattern(r rune) bool { return r == '*' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// offForObject switches the row off if the key holds an object, and reports whether it did.
func (a *Automation) offForObject(o *layoutObject, key string) bool {
	node := o.get(key)
	if !node.Is(jsontree.Object) {
		return false
	}
	a.switchOff(o, node, "this version cannot read "+key+" as an object")
	return true
}

// readCondition picks one of the spellings: an object beats finalLine, which beats plain words.
func (a *Automation) readCondition(o *layoutObject, finalLine string, group AutomationGroup) {
	node := o.get("condition")
	if !node.Is(jsontree.Object) {
		words := strings.TrimSpace(o.text("condition"))
		if finalLine == "" {
			a.Condition.Agent = words
			return
		}
		if words != "" {
			o.warn(node, "it has both condition and finalLine; finalLine is kept")
		}
		// finalLine cannot exclude: its leading ! is only punctuation.
		if bare := strings.TrimLeft(finalLine, "!"); bare != "" {
			finalLine = bare
		}
		a.Condition.Patterns = []TextPattern{{Text: finalLine}}
		return
	}
	condition, ok := readConditionObject(node)
	switch {
	case !ok:
		a.switchOff(o, node, "this version cannot read the condition")
	case len(condition.Patterns) > 0 && group != GroupTurnEnd:
		a.switchOff(o, node, "a text condition works only under "+string(GroupTurnEnd))
	default:
		a.Condition = condition
		if finalLine != "" {
			o.warn(o.get("finalLine"), "it has both condition and finalLine; condition is kept")
		}
	}
}

func readConditionObject(node *jsontree.Node) (Condition, bool) {
	if !hasOnlyKeys(node, "agent", "text", "checks") {
		return Condition{}, false
	}
	if agent := node.Get("agent"); agent != nil && agent.Kind != jsontree.String {
		return Condition{}, false
	}
	condition := Condition{Agent: strings.TrimSpace(node.TextOf("agent"))}
	if node.Get("checks") != nil {
		condition.Checks = matchChoice(strings.TrimSpace(node.TextOf("checks")), checksGuards())
		if condition.Checks == "" {
			return Condition{}, false
		}
	}
	text := node.Get("text")
	if text == nil {
		return condition, condition.Agent != "" || condition.Checks != ""
	}
	if text.Kind == jsontree.Object {
		condition.FromUser = text.TextOf("from") == "user"
		fromAgent := text.Get("from") == nil || text.TextOf("from") == "agent"
		knownSource := condition.FromUser || fromAgent
		if !knownSource || !hasOnlyKeys(text, "from", "patterns") {
			return Condition{}, false
		}
		text = text.Get("patterns")
	}
	patterns, ok := readTexts(text)
	if !ok || len(patterns) == 0 {
		return Condition{}, false
	}
	for _, written := range patterns {
		pattern, exclude := strings.CutPrefix(strings.TrimSpace(written), "!")
		if pattern == "" {
			return Condition{}, false
		}
		condition.Patterns = append(condition.Patterns, TextPattern{Text: pattern, Exclude: exclude})
	}
	return condition, true
}

func readTaskFilter(node *jsontree.Node) (TaskFilter, bool) {
	priorities, prioritiesOK := readTexts(node.Get("priorities"))
	labels, labelsOK := readTexts(node.Get("labels"))
	if !hasOnlyKeys(node, "priorities", "labels") || !prioritiesOK || !labelsOK {
		return TaskFilter{}, false
	}
	return TaskFilter{Priorities: priorities, Labels: labels}, true
}

func hasOnlyKeys(node *jsontree.Node, keys ...string) bool {
	return node.Kind == jsontree.Object &&
		!slices.ContainsFunc(node.Members, func(m jsontree.Member) bool { return !slices.Contains(keys, m.Key) })
}

// readTexts reads nothing, one string, or a list of strings.
func readTexts(node *jsontree.Node) (texts []string, ok bool) {
	if node == nil {
		return nil, true
	}
	items := node.Items
	if node.Kind != jsontree.Array {
		items = []*jsontree.Node{node}
	}
	for _, item := range items {
		if item.Kind != jsontree.String {
			return nil, false
		}
		texts = append(texts, item.Text)
	}
	return texts, true
}
