package dialog

import (
	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/pager"
	"kangentic/cmd/internal/tui/theme"
)

// Reader is a dialog of text that scrolls. It may ask a question.
type Reader struct {
	title string
	draw  func(t *theme.Theme, width int) []string
	pager pager.Pager
	// yesWord says what y does, and onYes does it. Both are unset if there is no question.
	yesWord string
	onYes   func() tea.Cmd
}

// NewReader returns a reader of lines that the caller draws.
func NewReader(title string, draw func(t *theme.Theme, width int) []string) *Reader {
	return &Reader{title: title, draw: draw}
}

// NewText returns a reader of anyone's text.
func NewText(title, text string) *Reader {
	return NewReader(title, func(t *theme.Theme, width int) []string { return t.Wrap(text, width) })
}

// NewQuestion returns a reader that calls onYes if the person presses y.
func NewQuestion(title, text, yesWord string, onYes func() tea.Cmd) *Reader {
	reader := NewText(title, text)
	reader.yesWord = yesWord
	reader.onYes = onYes
	return reader
}

// Update answers, closes or scrolls.
func (r *Reader) Update(msg tea.Msg) (cmd tea.Cmd, closed bool) {
	switch keys.Name(msg) {
	case "y":
		if r.onYes != nil {
			return r.onYes(), true
		}
	case "esc", "q", "n", "?", "ctrl+c":
		return nil, true
	}
	r.pager.Update(msg)
	return nil, false
}

// View draws a box that is no higher than the text.
func (r *Reader) View(t *theme.Theme, width, height int) []string {
	inner := width - theme.FrameWidth
	lines := r.draw(t, inner)
	r.pager.SetHeight(min(len(lines), height-theme.FrameHeight))
	r.pager.SetLines(lines, inner)
	return t.Box(r.title, r.pager.Visible(), width)
}

// Bar names the answers, and says whether there is more to read.
func (r *Reader) Bar(t *theme.Theme, _ int) string {
	hints := []keys.Hint{{Key: "esc", Word: "close"}}
	if r.onYes != nil {
		hints = []keys.Hint{{Key: "y", Word: r.yesWord}, {Key: "n", Word: "leave it"}}
	}
	if !r.pager.AtBottom() {
		hints = append(hints, keys.Hint{Key: "↓", Word: "there is more"})
	}
	return keys.Hints(t, hints...)
}
