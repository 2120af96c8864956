package schema

import (
	"cmp"
	"slices"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// Before automations, a file had top-level actions, transitions that ran them
// on the way into a column, and one autoCommand on each column.

// attachLegacyActions hands each column the actions of the transitions that end in it.
func (d *columnDrafts) attachLegacyActions(team, local *layoutObject) *layoutError {
	actions, failure := mergeLegacyList(team, local, "actions", entryID)
	if failure != nil {
		return failure
	}
	transitions, failure := mergeLegacyList(team, local, "transitions", func(transition *jsontree.Node) string {
		return transition.TextOf("from") + "\x00" + transition.TextOf("to")
	})
	if failure != nil {
		return failure
	}
	byName := map[string]*jsontree.Node{}
	for _, action := range actions {
		name := action.TextOf("name")
		if name != "" && byName[name] != nil {
			return layoutErrorAt(action, "two actions are named %q; rename one", name)
		}
		byName[name] = action
	}
	var fromAny, fromOne []*jsontree.Node
	for _, transition := range transitions {
		if transition.TextOf("from") == "*" {
			fromAny = append(fromAny, transition)
		} else {
			fromOne = append(fromOne, transition)
		}
	}
	for _, transition := range slices.Concat(fromAny, fromOne) {
		d.attachTransition(team.child(transition, named("transition to", transition.TextOf("to"))), byName)
	}
	return nil
}

func mergeLegacyList(
	team, local *layoutObject, key string, identity func(*jsontree.Node) string,
) ([]*jsontree.Node, *layoutError) {
	teamEntries, failure := readLegacyList(team, key)
	if failure != nil {
		return nil, failure
	}
	localEntries, failure := readLegacyList(local, key)
	if failure != nil {
		return nil, failure
	}
	return mergeEntries(teamEntries, localEntries, identity), nil
}

func readLegacyList(file *layoutObject, key string) ([]*jsontree.Node, *layoutError) {
	list := file.get(key)
	if list == nil {
		return nil, nil
	}
	isNoObject := func(n *jsontree.Node) bool { return n.Kind != jsontree.Object }
	if list.Kind != jsontree.Array || slices.ContainsFunc(list.Items, isNoObject) {
		return nil, layoutErrorAt(list, "%s is not a list of objects; correct or remove it", key)
	}
	return list.Items, nil
}

func (d *columnDrafts) attachTransition(o *layoutObject, actions map[string]*jsontree.Node) {
	if to, found := d.reference(o, "to"); !found || to == "" {
		o.warn(o.node, "%q is not a column; skipped", to)
		return
	}
	if from, found := d.reference(o, "from"); !found && from != "*" {
		o.warn(o.node, "%q is not a column; skipped", from)
		return
	}
	column := d.resolve(o.get("to"))
	if column.localAutomations && o.node.File == LayoutFile {
		return
	}
	for _, name := range o.list("actions") {
		if action := actions[name.Text]; action != nil && strings.TrimSpace(name.Text) != "" {
			column.actions = append(column.actions, action)
		} else {
			o.warn(name, "there is no action %q; skipped", name.Text)
		}
	}
}

// convertActions turns legacy actions into rows, one for each however many transitions name it.
func (r rowReader) convertActions(actions []*jsontree.Node) []Automation {
	var rows []Automation
	seen := map[*jsontree.Node]bool{}
	for _, action := range actions {
		if seen[action] {
			continue
		}
		seen[action] = true
		name := strings.TrimSpace(action.TextOf("name"))
		o := r.column.child(action, named("action", name))
		kind, ok := readRowType(o)
		if !ok {
			continue
		}
		if kind == AutomationMove {
			o.warn(action, "%s works only under %s; skipped", kind, GroupTurnEnd)
			continue
		}
		row := Automation{Type: kind, Enabled: true}
		o.node = cmp.Or(o.typed("config", jsontree.Object, "an object"), &jsontree.Node{Kind: jsontree.Object})
		r.readFields(o, &row)
		if kind == AutomationSpawnAgent {
			row.PromptTemplate = modernPrompt(row.PromptTemplate)
			if row.PromptTemplate == defaultLegacyPrompt && !row.NonInteractive {
				continue // autoSpawn does exactly this
			}
		}
		row.Name = r.names.claim(name)
		rows = append(rows, row)
	}
	return rows
}

const defaultLegacyPrompt = "{{task_xml}}{{attachments}}"

// modernPrompt maps each default prompt that the desktop app ever wrote to the last one.
func modernPrompt(template string) string {
	if !strings.Contains(template, "{{attachments}}") {
		template += "{{attachments}}"
	}
	isOldDefault := template == "{{attachments}}" || template == "{{title}}{{description}}{{attachments}}"
	if isOldDefault || strings.Contains(template, "Task: {{title}}") {
		return defaultLegacyPrompt
	}
	return template
}

func (r rowReader) convertAutoCommand() []Automation {
	message := strings.TrimSpace(r.column.text("autoCommand"))
	if message == "" {
		return nil
	}
	return []Automation{{
		Name: r.names.claim("Message"), Type: AutomationSendMessage, Enabled: true,
		AutomationFields: AutomationFields{Message: message, Mode: readMessageMode(r.column, "autoCommandMode")},
	}}
}
