package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/editor"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// mostPasted is in bytes. A text area slows down with its length, and in the end cuts it.
const mostPasted = 16 << 10

// form is a dialog of huh fields. It moves between them itself: huh would do so a moment later, and lose keys typed meanwhile.
type form struct {
	title  string
	fields []huh.Field
	huh    *huh.Form
	submit func() tea.Cmd
	// abandoning is set after one Escape in a form that was typed in.
	typed, abandoning bool
}

func (m *model) ask(title string, fields ...huh.Field) *form {
	keys := huh.NewDefaultKeyMap()
	keys.Text.NewLine.SetKeys("enter")
	keys.Text.Next.SetKeys()
	keys.Text.Submit.SetKeys()
	keys.Select.Filter.SetKeys()
	f := &form{title: title, fields: fields}
	f.huh = huh.NewForm(huh.NewGroup(fields...)).WithKeyMap(keys).WithShowHelp(false).WithTheme(huh.ThemeFunc(m.formStyles))
	m.dialog = f
	return f
}

// saving submits the form as a job, and brings it back as it was if that is refused.
func (f *form) saving(m *model, jobOf func() job) tea.Cmd {
	return f.with(func() tea.Cmd {
		j := jobOf()
		then := j.then
		j.then = func(m *model, err error) tea.Cmd {
			if err != nil && m.dialog == nil {
				m.dialog = f
			} else if then != nil {
				return then(m, err)
			}
			return nil
		}
		return m.start(j)
	})
}

func (f *form) with(submit func() tea.Cmd) tea.Cmd {
	f.submit = submit
	return f.huh.Init()
}

func (f *form) inText() bool {
	_, is := f.huh.GetFocusedField().(*huh.Text)
	return is
}

func (f *form) update(m *model, msg tea.Msg) tea.Cmd {
	press, isKey := msg.(tea.KeyPressMsg)
	paste, isPaste := msg.(tea.PasteMsg)
	if len(paste.Content) > mostPasted || strings.Count(schema.WithLF(paste.Content), "\n") > mostPasted/40 {
		m.notice = notice{text: "That is too long for a form, so nothing was pasted. A and E open your editor, and `kangentic comment -F` takes a file.", failed: true}
		return nil
	} else if strings.Contains(paste.Content, "\t") {
		m.say("Tabs become spaces in a form. A and E open your editor, which keeps them.")
	}
	if isPaste {
		msg = tea.PasteMsg{Content: schema.WithLF(paste.Content)} // a text area makes two lines of CRLF
	}
	focused := slices.Index(f.fields, f.huh.GetFocusedField())
	name := press.String()
	switch {
	case !isKey:
	case name == "esc" || name == "ctrl+c":
		f.abandoning = f.typed && !f.abandoning
		if !f.abandoning {
			m.dialog = nil
		}
		return nil
	case name == "ctrl+s" || name == "enter" && !f.inText():
		m.dialog = nil
		f.abandoning = false
		return f.submit()
	case name == "tab" && focused < len(f.fields)-1:
		return f.huh.NextField()
	case name == "shift+tab" && focused > 0:
		return f.huh.PrevField()
	case name == "tab" || name == "shift+tab":
		return nil
	}
	if isKey || isPaste {
		f.typed = f.typed || f.inText() && (isPaste || press.Text != "")
		f.abandoning = false
	}
	_, cmd := f.huh.Update(msg)
	return cmd
}

func (f *form) view(m *model, width, height int) []string {
	f.huh.WithWidth(width - 4)
	needed := 0
	for _, field := range f.fields {
		needed += lipgloss.Height(field.View())
	}
	f.huh.WithHeight(min(needed, height-2))
	// No theme reaches the white of a field that lacks the focus, which a light terminal hides.
	drawn := strings.ReplaceAll(f.huh.View(), ansi.Style{}.ForegroundColor(ansi.White).String(), "")
	return m.box(f.title, strings.Split(plainEmoji(drawn), "\n"), width)
}

func (f *form) bar(m *model) string {
	if f.abandoning {
		return m.warn.Styled(" Esc again drops what you typed.")
	}
	hints := []hint{{"enter", "done"}}
	if f.inText() {
		hints = []hint{{"ctrl+s", "done"}, {"enter", "new line"}}
	}
	if len(f.fields) > 1 {
		hints = append(hints, hint{"tab", "next field"})
	}
	return m.hints(append(hints, hint{"esc", "cancel"}))
}

func textField(title string, lines int, value *string) huh.Field {
	return huh.NewText().Title(title).Lines(lines).ExternalEditor(false).Value(value)
}

func lineField(title string, value *string) huh.Field {
	return huh.NewInput().Title(title).Prompt("").Value(value)
}

func priorityField(value *schema.Priority, more ...huh.Option[schema.Priority]) huh.Field {
	return huh.NewSelect[schema.Priority]().Title("Priority ").Inline(true).Options(append(more, huh.NewOptions(schema.Priorities()...)...)...).Value(value)
}

func splitLabels(text string) (labels []schema.Label) {
	for label := range strings.SplitSeq(text, ",") {
		label = strings.TrimSpace(label)
		if label != "" {
			labels = append(labels, schema.Label(label))
		}
	}
	return labels
}

// askTask returns a form for a task, with the document as the form shows it and a way to read what it has become.
func (m *model) askTask(title string, document schema.TaskDocument) (f *form, shown schema.TaskDocument, read func() schema.TaskDocument) {
	const mostLines = 90 // a text area drops those past its own limit
	document.Title = schema.OneLine(document.Title)
	document.Assignee = schema.OneLine(document.Assignee)
	labels := schema.OneLine(gitboard.JoinLabels(document.Labels))
	document.Labels = splitLabels(labels)
	fields := []huh.Field{lineField("Title", &document.Title)}
	if text := document.Description; text == schema.Printable(text) && !strings.ContainsAny(text, "\t\uFFFD") && strings.Count(text, "\n") < mostLines && len(text) < mostPasted {
		fields = append(fields, textField("Description", 5, &document.Description))
	} else {
		title += " (E edits its description)" // which a text area would change
	}
	fields = append(fields, priorityField(&document.Priority), lineField("Labels, with commas between", &labels), lineField("Assignee", &document.Assignee))
	return m.ask(title, fields...), document, func() schema.TaskDocument {
		document.Labels = splitLabels(labels)
		return document
	}
}

func (m *model) add() tea.Cmd {
	blank := m.blank()
	f, _, read := m.askTask("New task in "+cmp.Or(blank.Column, m.lanes[0].Name), schema.TaskDocument{Priority: schema.PriorityNone})
	return f.saving(m, func() job {
		task := editor.Fill(blank, read())
		return adding(func(ctx context.Context, p *hooks.Project) (hooks.Moved, error) { return p.Add(ctx, task) })
	})
}

func (m *model) edit(card *hooks.Card) tea.Cmd {
	f, shown, read := m.askTask("Edit "+card.ShortID, editor.DocumentOf(card.Task))
	return f.saving(m, func() job {
		edit := editor.Difference(card.Task, shown, read())
		return job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) {
			now, _ := p.Show(ctx, string(card.ID)) // Edit fails in the same way
			said, err := describeEdit(p.Edit(ctx, string(card.ID), edit))
			if edit.Title != nil && now.Title != card.Title || edit.Description != nil && now.Description != card.Description {
				said += " That replaced a change made meanwhile, which its details keep."
			}
			return said, err
		}}
	})
}

func (m *model) comment(card *hooks.Card) tea.Cmd {
	var text string
	return m.ask("Comment on "+card.ShortID, textField(schema.OneLine(card.Title), 6, &text)).saving(m, func() job {
		return job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) {
			_, err := p.Comment(ctx, string(card.ID), text)
			return "Commented on " + card.ShortID + ".", err
		}}
	})
}

func (m *model) reject(card *hooks.Card) tea.Cmd {
	var reason string
	return m.ask("Reject "+card.ShortID, lineField("Why? It may stay empty", &reason)).saving(m, func() job { return answering(card, false, reason) })
}

func (m *model) chooseShortcut(card *hooks.Card) tea.Cmd {
	if len(m.Shortcuts) == 0 {
		m.say("There are no shortcuts; `kangentic shortcut add` makes one.")
		return nil
	}
	var label string
	var options []huh.Option[string]
	for _, shortcut := range m.Shortcuts {
		options = append(options, huh.NewOption(schema.OneLine(shortcut.Label), shortcut.Label))
	}
	return m.ask("Run a shortcut for "+card.ShortID, huh.NewSelect[string]().Options(options...).Value(&label)).
		with(func() tea.Cmd { return m.runShortcut(card, label) })
}
