package dialog

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/theme"
)

// Search is a dialog in the key bar.
type Search struct {
	input  textinput.Model
	words  *string
	onKeep func()
}

// NewSearch returns a search that changes words at each key, and the command that makes its cursor blink.
// It calls onKeep if the person leaves it with the words in force.
func NewSearch(t *theme.Theme, words *string, onKeep func()) (*Search, tea.Cmd) {
	var styles textinput.Styles
	styles.Cursor.Color = t.AccentColor
	search := &Search{input: textinput.New(), words: words, onKeep: onKeep}
	search.input.SetStyles(styles)
	search.input.Prompt = " / "
	search.input.SetValue(*words)
	blink := search.input.Focus()
	return search, blink
}

// Update edits, keeps or clears the words.
func (s *Search) Update(msg tea.Msg) (cmd tea.Cmd, closed bool) {
	switch keys.Name(msg) {
	case "esc", "ctrl+c":
		*s.words = ""
		return nil, true
	case "enter", "down":
		s.onKeep()
		return nil, true
	}
	s.input, cmd = s.input.Update(msg)
	*s.words = s.input.Value()
	return cmd, false
}

// View draws nothing, so that the board can be seen to follow the words.
func (*Search) View(*theme.Theme, int, int) []string { return nil }

// Bar draws the words.
func (s *Search) Bar(t *theme.Theme, width int) string {
	hints := keys.Hints(t, keys.Hint{Key: "enter", Word: "keep"}, keys.Hint{Key: "esc", Word: "clear"})
	return t.Fit(s.input.View(), width-t.Width(hints)-1) + hints
}
