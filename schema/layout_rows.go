package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kangentic/schema/internal/jsontree"
)

const (
	defaultScriptMinutes = 10
	maxScriptMinutes     = 120
)

// rowReader reads the automations of one column.
type rowReader struct {
	column  *layoutObject
	columns *columnDrafts
	names   nameSet
}

// readAutomations returns a column's rows, and whether the file leaves open what they are.
func (d *columnDrafts) readAutomations(column *layoutObject, draft *columnDraft) (automations Automations, keep bool) {
	column.known = append(column.known, "autoCommand", "autoCommandMode")
	if !automationsAreWellFormed(column) {
		return Automations{}, true
	}
	r := rowReader{column: column, columns: d, names: nameSet{}}
	if groups := column.get("automations"); groups != nil {
		automations = Automations{
			OnEnter:   r.group(groups, GroupEnter),
			OnTurnEnd: r.group(groups, GroupTurnEnd),
			OnExit:    r.group(groups, GroupExit),
		}
		for _, member := range groups.Members {
			if !slices.Contains(AutomationGroups(), AutomationGroup(member.Key)) {
				column.warn(member.Value, "automations group %q is not %s; its rows never run",
					member.Key, alternatives(AutomationGroups()))
			}
		}
	}
	hasOwnRows := len(r.names) > 0
	automations.OnEnter = append(automations.OnEnter, r.convertActions(draft.actions)...)
	if !hasOwnRows {
		automations.OnEnter = append(automations.OnEnter, r.convertAutoCommand()...)
	}
	predatesAutomations := !d.knowsAutomations && !draft.localAutomations
	return automations, predatesAutomations && len(r.names) == 0
}

// automationsAreWellFormed warns unless the column's automations are absent or an object of lists.
func automationsAreWellFormed(column *layoutObject) bool {
	groups := column.get("automations")
	if groups != nil && groups.Kind != jsontree.Object {
		column.warn(groups, `automations is not an object, so none are read; write {"onEnter": [...]}`)
		return false
	}
	for _, group := range AutomationGroups() {
		if rows := groups.Get(string(group)); rows != nil && rows.Kind != jsontree.Array {
			column.warn(rows, "%s is not a list, so no automations are read; put its rows in [ ]", group)
			return false
		}
	}
	return true
}

func (r rowReader) group(groups *jsontree.Node, group AutomationGroup) []Automation {
	list := groups.Get(string(group))
	if list == nil {
		return nil
	}
	var rows []Automation
	for i, node := range list.Items {
		name := strings.TrimSpace(node.TextOf("name"))
		if name == "" {
			r.column.warn(node, "row %d of %s has no name; skipped", i+1, group)
			continue
		}
		if row, ok := r.row(r.column.child(node, named("row", name)), name, group); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

func (r rowReader) row(o *layoutObject, name string, group AutomationGroup) (Automation, bool) {
	o.known = []string{"name", "type"}
	kind, ok := readRowType(o)
	if !ok {
		return Automation{}, false
	}
	if kind == AutomationMove && group != GroupTurnEnd {
		o.warn(o.node, "%s works only under %s; skipped", kind, GroupTurnEnd)
		return Automation{}, false
	}
	row := Automation{Name: r.names.claim(name), Type: kind, Enabled: o.flag("enabled", true)}
	if row.Name != name {
		o.warn(o.node.Get("name"), "another row has this name; read as %q", row.Name)
	}
	row.readGuards(o, group)
	r.readFields(o, &row)
	o.checkKeys()
	return row, true
}

func readRowType(o *layoutObject) (AutomationType, bool) {
	kind := AutomationType(strings.TrimSpace(o.node.TextOf("type")))
	switch kind {
	case AutomationSendMessage, AutomationRunScript, AutomationWebhook, AutomationNotify, AutomationMove,
		AutomationSpawnAgent:
		return kind, true
	case "send_command":
		return AutomationSendMessage, true
	case "kill_session", "create_worktree", "cleanup_worktree", "create_pr":
		o.warn(o.node, "type %q is retired; skipped", kind)
	case "":
		o.warn(o.node, "it has no type; skipped")
	default:
		o.warn(o.node, "type %q is unknown; skipped", kind)
	}
	return "", false
}

// readFields reads the keys that the row's type declares.
func (r rowReader) readFields(o *layoutObject, row *Automation) {
	switch row.Type {
	case AutomationSendMessage:
		row.Message = cmp.Or(o.text("message"), o.text("command"))
		row.Mode = readMessageMode(o, "mode")
	case AutomationRunScript:
		row.Script = o.text("script")
		minutes := o.count("timeoutMinutes", maxScriptMinutes, fmt.Sprint(defaultScriptMinutes))
		row.TimeoutMinutes = cmp.Or(minutes, defaultScriptMinutes)
	case AutomationWebhook:
		row.URL = o.text("url")
		row.Body = o.text("body")
		row.Headers = readHeaders(o)
		row.Method = cmp.Or(readChoice(o, "method", "POST", "GET", "PUT"), "POST")
	case AutomationNotify:
		row.Title = cmp.Or(o.text("title"), "{{title}}")
		row.Body = cmp.Or(o.text("body"), "{{toColumn}}")
	case AutomationSpawnAgent:
		row.Agent = AgentName(o.text("agent"))
		row.PromptTemplate = o.text("promptTemplate")
		row.NonInteractive = o.flag("nonInteractive", false)
	case AutomationMove:
		row.Message = o.text("message")
		r.readTarget(o, row)
	}
}

// readTarget switches the row off if its target cannot be used, since no target would mean the next column.
func (r rowReader) readTarget(o *layoutObject, row *Automation) {
	target := o.get("targetColumn")
	if target != nil && target.Kind != jsontree.String {
		row.switchOff(o, target, "targetColumn is not text")
		return
	}
	name, found := r.columns.reference(o, "targetColumn")
	row.TargetColumn = name
	if !found {
		row.switchOff(o, target, fmt.Sprintf("targetColumn %q is not a column", name))
	}
}

func (a *Automation) switchOff(o *layoutObject, at *jsontree.Node, reason string) {
	a.Enabled = false
	o.warnOfMistake(at, "%s; the row is switched off", reason)
}

func readMessageMode(o *layoutObject, key string) MessageMode {
	return cmp.Or(readChoice(o, key, MessageImmediate, MessageDeferred), MessageImmediate)
}

func readHeaders(o *layoutObject) map[string]string {
	node := o.typed("headers", jsontree.Object, "an object")
	if node == nil {
		return nil
	}
	headers := map[string]string{}
	for _, header := range node.Members {
		if header.Value.Kind == jsontree.String {
			headers[header.Key] = header.Value.Text
		} else {
			o.warnOfMistake(header.Value, "header %q is not text; ignored", header.Key)
		}
	}
	if len(headers) == 0 {
		return nil
	}
	return headers
}
