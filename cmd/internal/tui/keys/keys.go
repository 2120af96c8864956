// Package keys binds keys to what they do. The key bar and the help are drawn from the same bindings.
package keys

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// Name returns the name of the key that msg reports. It is empty for any other message.
func Name(msg tea.Msg) string {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		return press.String()
	}
	return ""
}

// Binding is one or more keys with what they do.
type Binding struct {
	keys []string
	run  func() tea.Cmd
	// help has no word if the line of a neighbouring binding covers this one.
	help Hint
	// barWord is empty while the key bar does not offer the binding.
	barWord string
}

// Bind binds the keys in names, which has spaces between them. With a nil run, the binding is only a hint.
func Bind(names string, run func() tea.Cmd) Binding {
	return Binding{keys: strings.Fields(names), run: run}
}

// Do is Bind for a function that starts no command.
func Do(names string, do func()) Binding {
	return Bind(names, func() tea.Cmd {
		do()
		return nil
	})
}

// Help gives the binding a line in the help, under its first key.
func (b Binding) Help(text string) Binding { return b.HelpAs(b.keys[0], text) }

// HelpAs gives the binding a line in the help that may cover other keys too.
func (b Binding) HelpAs(shownKeys, text string) Binding {
	b.help = Hint{Key: shownKeys, Word: text}
	return b
}

// InBar offers the binding in the key bar.
func (b Binding) InBar(word string) Binding { return b.InBarIf(true, word) }

// InBarIf offers the binding in the key bar if it is of use. Its keys work in either case.
func (b Binding) InBarIf(useful bool, word string) Binding {
	if useful {
		b.barWord = word
	}
	return b
}

// Map is the bindings that are in force. The first for a key wins.
type Map struct {
	Bindings []Binding
	// Last ends the key bar, however little room there is.
	Last []Hint
}

// Press runs the binding of a key, and reports whether there is one.
func (m Map) Press(name string) (tea.Cmd, bool) {
	for _, binding := range m.Bindings {
		if binding.run != nil && slices.Contains(binding.keys, name) {
			return binding.run(), true
		}
	}
	return nil, false
}
