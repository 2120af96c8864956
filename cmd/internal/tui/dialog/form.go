package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/schema"
)

// A text area slows down with its length, and in the end cuts it.
const (
	maxTextBytes   = 16 << 10
	maxPastedLines = maxTextBytes / 40
)

// Notifier tells the person why a paste did not arrive as it was.
type Notifier interface {
	Say(text string)
	Fail(text string)
}

// Form is a dialog of huh fields.
// It moves between them itself: huh would do so a moment later, and lose the keys typed meanwhile.
type Form struct {
	// Submit is called as the form closes, unless the person cancels it.
	Submit func() tea.Cmd

	title    string
	fields   []huh.Field
	huh      *huh.Form
	notifier Notifier
	// typed is set once a text area was typed in. Cancelling then takes a second Escape, which cancelling awaits.
	typed      bool
	cancelling bool
}

// NewForm returns a form. Set its Submit and run its Init.
func NewForm(t *theme.Theme, notifier Notifier, title string, fields ...huh.Field) *Form {
	keyMap := huh.NewDefaultKeyMap()
	keyMap.Text.NewLine.SetKeys("enter")
	keyMap.Text.Next.SetKeys()
	keyMap.Text.Submit.SetKeys()
	keyMap.Select.Filter.SetKeys()
	styles := huh.ThemeFunc(func(bool) *huh.Styles { return formStyles(t) })
	form := huh.NewForm(huh.NewGroup(fields...)).WithKeyMap(keyMap).WithShowHelp(false).WithTheme(styles)
	return &Form{title: title, fields: fields, huh: form, notifier: notifier}
}

func formStyles(t *theme.Theme) *huh.Styles {
	styles := huh.ThemeBase(t.Dark)
	styles.FieldSeparator = lipgloss.NewStyle().SetString("\n")
	focused := &styles.Focused
	focused.Base = focused.Base.BorderForeground(t.AccentColor)
	focused.Title = focused.Title.Foreground(t.AccentColor).Bold(true)
	focused.TextInput.Cursor = focused.TextInput.Cursor.Foreground(t.AccentColor)
	styles.Blurred.Title = styles.Blurred.Title.Foreground(t.DimColor)
	hint := lipgloss.NewStyle().Foreground(t.DimColor).Italic(true)
	focused.TextInput.Placeholder = hint
	styles.Blurred.TextInput.Placeholder = hint
	return styles
}

// Init gives the first field the focus.
func (f *Form) Init() tea.Cmd { return f.huh.Init() }

// Update edits, submits or cancels the form.
func (f *Form) Update(msg tea.Msg) (cmd tea.Cmd, closed bool) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return f.press(msg)
	case tea.PasteMsg:
		return f.paste(msg.Content), false
	}
	_, cmd = f.huh.Update(msg)
	return cmd, false
}

func (f *Form) press(key tea.KeyPressMsg) (cmd tea.Cmd, closed bool) {
	focused := slices.Index(f.fields, f.huh.GetFocusedField())
	switch key.String() {
	case "esc", "ctrl+c":
		f.cancelling = f.typed && !f.cancelling
		return nil, !f.cancelling
	case "ctrl+s":
		return f.submit(), true
	case "enter":
		if !f.inTextArea() {
			return f.submit(), true
		}
	case "tab":
		if focused == len(f.fields)-1 {
			return nil, false
		}
		return f.huh.NextField(), false
	case "shift+tab":
		if focused <= 0 {
			return nil, false
		}
		return f.huh.PrevField(), false
	}
	return f.edit(key, key.Text != ""), false
}

func (f *Form) submit() tea.Cmd {
	f.cancelling = false
	return f.Submit()
}

func (f *Form) paste(content string) tea.Cmd {
	text := schema.WithLF(content) // a text area makes two lines of CRLF
	if len(content) > maxTextBytes || strings.Count(text, "\n") > maxPastedLines {
		f.notifier.Fail("That is too long for a form, so nothing was pasted. " +
			"A and E open your editor, and `kangentic comment -F` takes a file.")
		return nil
	}
	if strings.Contains(text, "\t") {
		f.notifier.Say("Tabs become spaces in a form. A and E open your editor, which keeps them.")
	}
	return f.edit(tea.PasteMsg{Content: text}, true)
}

// edit gives a key or a paste to the field that has the focus.
func (f *Form) edit(msg tea.Msg, addsText bool) tea.Cmd {
	if addsText && f.inTextArea() {
		f.typed = true
	}
	f.cancelling = false
	_, cmd := f.huh.Update(msg)
	return cmd
}

func (f *Form) inTextArea() bool {
	_, is := f.huh.GetFocusedField().(*huh.Text)
	return is
}

// View draws a box that is no higher than the fields.
func (f *Form) View(t *theme.Theme, width, height int) []string {
	f.huh.WithWidth(width - theme.FrameWidth)
	needed := 0
	for _, field := range f.fields {
		needed += lipgloss.Height(field.View())
	}
	f.huh.WithHeight(min(needed, height-theme.FrameHeight))
	// No theme reaches the white of a field that lacks the focus, which a light terminal hides.
	white := ansi.Style{}.ForegroundColor(ansi.White).String()
	drawn := strings.ReplaceAll(f.huh.View(), white, "")
	return t.Box(f.title, strings.Split(theme.PlainEmoji(drawn), "\n"), width)
}

// Bar names the keys of the field that has the focus.
func (f *Form) Bar(t *theme.Theme, _ int) string {
	if f.cancelling {
		return t.Warn.Styled(" Esc again drops what you typed.")
	}
	hints := []keys.Hint{{Key: "enter", Word: "done"}}
	if f.inTextArea() {
		hints = []keys.Hint{{Key: "ctrl+s", Word: "done"}, {Key: "enter", Word: "new line"}}
	}
	if len(f.fields) > 1 {
		hints = append(hints, keys.Hint{Key: "tab", Word: "next field"})
	}
	hints = append(hints, keys.Hint{Key: "esc", Word: "cancel"})
	return keys.Hints(t, hints...)
}
