package dialog

import (
	"strings"

	"charm.land/huh/v2"

	"kangentic/schema"
)

// TextArea is a field of several lines.
func TextArea(title string, lines int, value *string) huh.Field {
	return huh.NewText().Title(title).Lines(lines).ExternalEditor(false).Value(value)
}

// LineField is a field of one line.
func LineField(title string, value *string) huh.Field {
	return huh.NewInput().Title(title).Prompt("").Value(value)
}

// LabelsField is a field whose text SplitLabels reads.
func LabelsField(value *string) huh.Field { return LineField("Labels, with commas between", value) }

// SplitLabels reads labels that have commas between them.
func SplitLabels(text string) []schema.Label { return splitAtCommas[schema.Label](text) }

func splitAtCommas[Item ~string](text string) []Item {
	var items []Item
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, Item(item))
		}
	}
	return items
}

// ChoiceField is a choice that shows one option at a time.
func ChoiceField[Value comparable](title string, value *Value, options ...huh.Option[Value]) huh.Field {
	return huh.NewSelect[Value]().Title(title + " ").Inline(true).Options(options...).Value(value)
}

// PriorityField is a choice among the given options, and then the priorities.
func PriorityField(value *schema.Priority, options ...huh.Option[schema.Priority]) huh.Field {
	options = append(options, huh.NewOptions(schema.Priorities()...)...)
	return ChoiceField("Priority", value, options...)
}
