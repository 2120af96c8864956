package keys

import (
	"slices"
	"strings"

	"kangentic/cmd/internal/tui/theme"
)

// Hint is a key with a word for what it does.
type Hint struct{ Key, Word string }

// Hints draws hints on one line.
func Hints(t *theme.Theme, hints ...Hint) string {
	parts := make([]string, len(hints))
	for i, hint := range hints {
		parts[i] = t.Strong.Styled(hint.Key) + " " + t.Dim.Styled(hint.Word)
	}
	return " " + strings.Join(parts, "  ")
}

// Bar draws the key bar, and leaves out the bindings that do not fit.
func (m Map) Bar(t *theme.Theme, width int) string {
	var hints []Hint
	taken := map[string]bool{}
	for _, binding := range m.Bindings {
		hint := Hint{Key: binding.keys[0], Word: binding.barWord}
		if hint.Word != "" && !taken[hint.Key] {
			longer := Hints(t, slices.Concat(hints, []Hint{hint}, m.Last)...)
			if t.Width(longer) <= width {
				hints = append(hints, hint)
			}
		}
		for _, name := range binding.keys {
			taken[name] = true
		}
	}
	return Hints(t, append(hints, m.Last...)...)
}

// Help draws a group of the help: its title, a line for each binding that has one, and an empty line.
func Help(t *theme.Theme, title string, bindings []Binding) []string {
	const keyWidth = 11
	lines := []string{t.Accent.Bold().Styled(title)}
	for _, binding := range bindings {
		if help := binding.help; help.Word != "" {
			lines = append(lines, t.Fit(t.Strong.Styled(help.Key), keyWidth)+help.Word)
		}
	}
	return append(lines, "")
}
