package schema

import (
	"cmp"
	"strings"
)

func readShortcuts(team, local *layoutObject) []Shortcut {
	var shortcuts []Shortcut
	for _, node := range mergeEntries(team.list("shortcuts"), local.list("shortcuts"), entryID) {
		label := strings.TrimSpace(node.TextOf("label"))
		o := team.child(node, named("shortcut", label))
		if label == "" || strings.TrimSpace(node.TextOf("command")) == "" {
			o.warn(node, "it needs a label and a command; skipped")
			continue
		}
		o.known = []string{"label"}
		shortcuts = append(shortcuts, Shortcut{
			ID:      o.text("id"),
			Label:   label,
			Icon:    cmp.Or(o.text("icon"), "zap"),
			Command: o.text("command"),
			Display: cmp.Or(readChoice(o, "display", DisplayHeader, DisplayMenu, DisplayBoth), DisplayBoth),
		})
		o.checkKeys()
	}
	return shortcuts
}
