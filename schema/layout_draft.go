package schema

import (
	"cmp"
	"slices"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// columnDraft is a column whose identity is settled and whose settings are
// still JSON, so that the local file can override them key by key.
type columnDraft struct {
	id   ColumnID
	name string
	role Role
	node *jsontree.Node

	actions          []*jsontree.Node // legacy actions that run on entry
	localAutomations bool             // the local file replaced the team's rows
	localOnly        bool
	localKeys        []string
}

// columnDrafts is the board's columns in order.
type columnDrafts struct {
	top        *layoutObject // the team file
	list       []*columnDraft
	byID       map[ColumnID]*columnDraft
	byName     map[string]*columnDraft
	byTeamName map[string]*columnDraft // before local renames
	// canonical is true if the team file gives some column an id.
	canonical bool
	// knowsAutomations is false for a team file that may be older than automations.
	knowsAutomations bool
}

func draftColumns(team *layoutObject) (*columnDrafts, *layoutError) {
	columns := team.get("columns")
	if !columns.Is(jsontree.Array) || len(columns.Items) == 0 {
		return nil, layoutErrorAt(cmp.Or(columns, team.node), `the file has no list of columns; `+
			`write "columns": [{"name": "Executing"}]`)
	}
	d := &columnDrafts{top: team, byID: map[ColumnID]*columnDraft{}}
	// Both of these came after automations did.
	d.knowsAutomations = team.node.Has("boardBranch") || numberOf(team.node.Get("version")) >= 2
	for i, node := range columns.Items {
		name := strings.TrimSpace(node.TextOf("name"))
		if name == "" {
			return nil, layoutErrorAt(node, `column %d has no name; write it as {"name": "..."}`, i+1)
		}
		draft := &columnDraft{name: name, node: node}
		column := d.object(draft)
		draft.id = ColumnID(strings.TrimSpace(column.text("id")))
		draft.role = readRole(column)
		if draft.id != "" {
			if twin := d.byID[draft.id]; twin != nil {
				return nil, layoutErrorAt(node.Get("id"), "columns %q and %q have the same id; "+
					"delete the id of the newer one", twin.name, name)
			}
			d.byID[draft.id] = draft
			d.canonical = true
		}
		d.knowsAutomations = d.knowsAutomations || node.Has("automations")
		d.list = append(d.list, draft)
	}
	if failure := d.indexNames(); failure != nil {
		return nil, failure
	}
	d.renameBacklog()
	d.placeSystemColumn(RoleTodo, columns)
	d.placeSystemColumn(RoleDone, columns)
	for _, draft := range d.list {
		d.identify(draft)
	}
	d.byTeamName = d.byName
	return d, nil
}

func (d *columnDrafts) object(draft *columnDraft) *layoutObject {
	return d.top.child(draft.node, named("column", draft.name))
}

func readRole(column *layoutObject) Role {
	node := column.get("role")
	if node == nil {
		return ""
	}
	switch strings.ToLower(strings.TrimSpace(node.Text)) {
	case "todo", "backlog":
		return RoleTodo
	case "done":
		return RoleDone
	}
	column.warn(node, `role %s is not "todo" or "done"; read as an ordinary column`, OneLine(string(node.JSON())))
	return ""
}

func (d *columnDrafts) indexNames() *layoutError {
	d.byName = make(map[string]*columnDraft, len(d.list))
	for _, draft := range d.list {
		if twin := d.byName[nameKey(draft.name)]; twin != nil {
			at := draft.node.Get("name")
			if other := twin.node.Get("name"); other.File == LocalLayoutFile {
				at = other
			}
			return layoutErrorAt(at, "two columns are named %q, ignoring case; rename one", draft.name)
		}
		d.byName[nameKey(draft.name)] = draft
	}
	return nil
}

// renameBacklog gives the first column of the oldest files its present name.
// The old one stays in the index, for whatever refers to it.
func (d *columnDrafts) renameBacklog() {
	name := systemColumn(RoleTodo).Name
	draft := d.byName["backlog"]
	if draft == nil || draft.node.TextOf("role") != "backlog" || d.byName[nameKey(name)] != nil {
		return
	}
	draft.name = name
	d.byName[nameKey(name)] = draft
}

// placeSystemColumn leaves exactly one column with the role, at its end of the board.
func (d *columnDrafts) placeSystemColumn(role Role, columns *jsontree.Node) {
	var holder *columnDraft
	for _, draft := range d.list {
		if draft.role != role {
			continue
		}
		if holder == nil {
			holder = draft
			continue
		}
		draft.role = ""
		d.object(draft).warn(draft.node, "%q already has role %q; read as an ordinary column", holder.name, role)
	}
	if holder == nil {
		holder = d.supplySystemColumn(role, columns)
	}
	from := slices.Index(d.list, holder)
	if from >= 0 {
		d.list = slices.Delete(d.list, from, from+1)
	}
	to := 0
	end := "first"
	if role == RoleDone {
		to = len(d.list)
		end = "last"
	}
	if from >= 0 && from != to {
		d.object(holder).warn(holder.node, "role %q always comes %s; moved there", role, end)
	}
	d.list = slices.Insert(d.list, to, holder)
}

// supplySystemColumn gives a role that no column claims to the column of the usual name, or to a new one.
func (d *columnDrafts) supplySystemColumn(role Role, columns *jsontree.Node) *columnDraft {
	model := systemColumn(role)
	if draft := d.byName[nameKey(model.Name)]; draft != nil && draft.role == "" {
		draft.role = role
		d.object(draft).warn(draft.node, "no column has role %q; this one gets it", role)
		return draft
	}
	taken := nameSet{}
	for key := range d.byName {
		taken[key] = 1
	}
	draft := &columnDraft{name: taken.claim(model.Name), role: role}
	draft.node = &jsontree.Node{Kind: jsontree.Object, File: columns.File, Line: columns.Line}
	for key, text := range map[string]string{"name": draft.name, "icon": model.Icon, "color": model.Color} {
		draft.node.Set(key, &jsontree.Node{Kind: jsontree.String, Text: text, File: columns.File, Line: columns.Line})
	}
	d.byName[nameKey(draft.name)] = draft
	d.top.warn(columns, "no column has role %q; added %q", role, draft.name)
	return draft
}

// identify gives an id to a column that has none.
func (d *columnDrafts) identify(draft *columnDraft) {
	if draft.id == "" {
		draft.id = deriveColumnID(draft.name)
		// A renamed column keeps the id derived from its old name, which a new column may then take.
		for d.byID[draft.id] != nil {
			draft.id = deriveColumnID(string(draft.id))
		}
	}
	d.byID[draft.id] = draft
}

// resolve finds the column that a string in either file names. The team file
// means the team's names, so its references follow a local rename.
func (d *columnDrafts) resolve(reference *jsontree.Node) *columnDraft {
	key := nameKey(reference.Text)
	if reference.File == LayoutFile {
		return cmp.Or(d.byTeamName[key], d.byName[key])
	}
	return cmp.Or(d.byName[key], d.byTeamName[key])
}

// reference reads a key that names a column and returns the column's exact
// name. If there is no such column it returns the name as written, and false.
func (d *columnDrafts) reference(o *layoutObject, key string) (string, bool) {
	written := strings.TrimSpace(o.text(key))
	if written == "" {
		return "", true
	}
	if target := d.resolve(o.node.Get(key)); target != nil {
		return target.name, true
	}
	return written, false
}
