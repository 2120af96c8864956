package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kangentic/schema/internal/jsontree"
)

// fileStyle is one of the ways in which editors and formatters save a file.
type fileStyle struct{ start, indent, newline, end string }

func (s fileStyle) format(t *testing.T, data []byte) []byte {
	t.Helper()
	var compact, indented bytes.Buffer
	if err := json.Compact(&compact, jsontree.TrimBOM(data)); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	text := compact.String()
	if s.indent != "" && json.Indent(&indented, compact.Bytes(), "", s.indent) == nil {
		text = indented.String()
	}
	return []byte(s.start + strings.ReplaceAll(text, "\n", s.newline) + s.end)
}

// randomEdit makes an edit to want, and returns the one that should do the same to its file.
func randomEdit(r *rand.Rand, want *Layout, name string) fileEdit {
	at := 1 + r.IntN(len(want.Columns)-2)
	column, id := &want.Columns[at], want.Columns[at].ID
	rows := &column.Automations.OnEnter
	choice := r.IntN(8)
	switch {
	case choice == 0:
		place := Place{Anchor: column.Name}
		want.Columns = slices.Insert(want.Columns, at, Column{ID: deriveColumnID(name), Name: name, Color: defaultColumnColor, AutoSpawn: true})
		return addColumn(name, place)
	case choice == 1:
		moved := *column
		want.Columns = slices.Insert(slices.Delete(want.Columns, at, at+1), 1, moved)
		return moveColumn(id, Place{want.Todo().Name, true})
	case choice == 2:
		for i := range want.Columns {
			other := &want.Columns[i]
			if other.PlanExitTarget == column.Name {
				other.PlanExitTarget = name
			}
			for j, row := range other.Automations.OnTurnEnd {
				if row.TargetColumn == column.Name {
					other.Automations.OnTurnEnd[j].TargetColumn = name
				}
			}
		}
		column.Name = name
		return changeColumn(id, ColumnChange{Name: To(name)})
	case choice == 3:
		row := Automation{Name: name, Type: AutomationSendMessage, Enabled: true, AutomationFields: AutomationFields{Message: name + "\n", Mode: MessageImmediate}}
		change := AutomationChange{Name: To(name), Message: To(row.Message)}
		if r.IntN(4) == 0 {
			want.Version, row.Filter.Labels, change.Labels = 2, []string{"bug"}, To([]Label{"bug"})
		}
		*rows = append(*rows, row)
		return func(team []byte) ([]byte, error) { return AddAutomation(team, id, change, Place{}) }
	case choice == 4 && len(*rows) > 0:
		gone := r.IntN(len(*rows))
		edit := removeRow(id, (*rows)[gone].Name)
		*rows = slices.Delete(*rows, gone, gone+1)
		if len(*rows) == 0 {
			*rows = nil
		}
		return edit
	case choice == 5 && len(*rows) > 1:
		*rows = append((*rows)[1:], (*rows)[0])
		return moveRow(id, (*rows)[len(*rows)-1].Name, Place{})
	case choice == 6 && len(want.Columns) > 4 && len(want.Profiles) == 0:
		want.Columns = slices.Delete(want.Columns, at, at+1)
		return removeColumn(id)
	}
	column.Description, column.MaxAgents = name, r.IntN(3)
	return changeColumn(id, ColumnChange{Description: To(name), MaxAgents: To(column.MaxAgents)})
}

func TestRandomEditsReadBackAndKeepTheRest(t *testing.T) {
	const unknown = `"later": {"n": [1.50, 1e2], "s": "caf\u00e9\/"}`
	r := rand.New(rand.NewPCG(3, 4))
	files := []string{layoutFixture(t, "current.json"), layoutFixture(t, "legacy.json"), teamFile(`{"name": "A", "autoCommand": "/go"}, {"name": "B"}`)}
	styles := []fileStyle{{"", "  ", "\n", "\n"}, {"\ufeff", "    ", "\r\n", "\r\n"}, {"", "\t", "\n", ""}, {"", "", "", "\n"}}
	for round := range 48 {
		style := styles[round%len(styles)]
		file := style.format(t, []byte(strings.Replace(files[round%len(files)], "{", "{"+unknown+",", 1)))
		kept, _, _ := bytes.Cut(file, []byte(`"version"`))
		for step := range 10 {
			want, warnings, _ := ReadLayout(file, nil)
			edited, err := randomEdit(r, &want, fmt.Sprintf(`N%d "é" & <%d>`, round, step))(file)
			if err != nil {
				t.Fatalf("round %d, step %d: %v in\n%s", round, step, err, file)
			}
			got, newWarnings, _ := ReadLayout(edited, nil)
			if layoutJSON(t, got) != layoutJSON(t, want) || len(newWarnings) > len(warnings) {
				t.Fatalf("warnings %q\nfrom %s\n  to %s\n got %s\nwant %s", newWarnings, file, edited, layoutJSON(t, got), layoutJSON(t, want))
			}
			// Formatting changes no token, so this shows that the white space is still the style's throughout.
			if !bytes.Equal(style.format(t, edited), edited) || !bytes.HasPrefix(edited, kept) {
				t.Fatalf("the style or the unknown key was lost\nfrom %q\n  to %q", file, edited)
			}
			file = edited
		}
	}
}
