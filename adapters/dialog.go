package adapters

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"kangentic/schema"
)

// An Answerer is an adapter that knows its CLI's permission dialogs.
type Answerer interface {
	// AnswerKeys returns the keys that answer a prompt, if the screen shows the dialog of that very prompt.
	AnswerKeys(prompt schema.Prompt, lines []string) (keys AnswerKeys, shown bool)
}

// AnswerKeys are what to type at a dialog. Allow grants one request, and changes no rule.
type AnswerKeys struct{ Allow, Deny string }

const (
	escapeKey = "\x1b"
	// cutCommandChars is how much of a command must show when the dialog has no room for all of it.
	cutCommandChars = 200
)

// AnswerKeys approves a plan with the choice under which Claude Code still asks before each edit.
func (claude) AnswerKeys(prompt schema.Prompt, lines []string) (AnswerKeys, bool) {
	d := readDialog(lines, "❯", "─", "▔")
	once := func(label string) bool { return label == "Yes" }
	if prompt.Kind == schema.PromptPlan {
		once = func(label string) bool {
			return strings.HasPrefix(label, "Yes, manually approve") || strings.HasPrefix(label, "Yes, and switch to default")
		}
	}
	i := slices.IndexFunc(d.choices, func(c choice) bool { return once(c.label) })
	// Any other choice is a field for text, which would take the key.
	takesKeys := strings.HasPrefix(d.selected, "Yes") || d.selected == "No"
	if i < 0 || !takesKeys || !d.isAbout(prompt, "Bash command") {
		return AnswerKeys{}, false
	}
	return AnswerKeys{Allow: d.choices[i].number, Deny: escapeKey}, true
}

func (codex) AnswerKeys(prompt schema.Prompt, lines []string) (AnswerKeys, bool) {
	d := readDialog(lines, "›", "  Would you like to ")
	offersOnce := slices.ContainsFunc(d.choices, func(c choice) bool { return c.label == "Yes, proceed (y)" })
	if !offersOnce || d.selected == "" || !d.isAbout(prompt, "Would you like to run") {
		return AnswerKeys{}, false
	}
	return AnswerKeys{Allow: "y", Deny: escapeKey}, true
}

// dialog is the lowest numbered menu on a screen, and the text that it belongs to.
type dialog struct {
	body     []string
	choices  []choice
	selected string // the label at the pointer
}

type choice struct{ number, label string }

var choicePattern = regexp.MustCompile(`^([1-9])\. (.*)`)

// readDialog takes the body to begin at the lowest line that starts with one of tops, or else at the screen's top.
func readDialog(lines []string, pointer string, tops ...string) dialog {
	var d dialog
	for i, line := range lines {
		text, pointed := strings.CutPrefix(strings.Trim(line, " │"), pointer+" ")
		match := choicePattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		if match[1] == "1" {
			d = dialog{body: lines[:i]}
		}
		d.choices = append(d.choices, choice{number: match[1], label: match[2]})
		if pointed {
			d.selected = match[2]
		}
	}
	top := 0
	for _, mark := range tops {
		top = max(top, lastLineStarting(d.body, mark))
	}
	d.body = d.body[top:]
	return d
}

// isAbout reports whether the body shows the prompt. Only a command's dialog has a line that starts with commandHeading.
func (d dialog) isAbout(prompt schema.Prompt, commandHeading string) bool {
	switch prompt.Kind {
	case schema.PromptPlan:
		return true // an agent has one plan at a time, and the choices tell its dialog from the others
	case schema.PromptCommand:
		return d.showsCommand(prompt.Text)
	case schema.PromptTool:
		forCommand := slices.ContainsFunc(d.body, func(line string) bool {
			return strings.HasPrefix(strings.TrimSpace(line), commandHeading)
		})
		name := lettersOf(nameInDialog(prompt))
		return !forCommand && strings.Contains(lettersOf(strings.Join(d.body, "")), name)
	}
	return false
}

// showsCommand wants whole lines, so that "rm a" is not found in "rm a b".
func (d dialog) showsCommand(command string) bool {
	command = squeezed(command)
	var lines []string
	for _, line := range d.body {
		lines = append(lines, squeezed(line))
	}
	for first := range lines {
		shown := ""
		for _, line := range lines[first:] {
			shown += line
			if shown == command || shown == "$"+command {
				return command != ""
			}
		}
	}
	if len(command) <= cutCommandChars {
		return false
	}
	all := strings.Join(lines, "")
	start := command[:cutCommandChars]
	end := command[len(command)-cutCommandChars:]
	return strings.Contains(all, start) || strings.Contains(all, end)
}

// nameInDialog is the word by which a dialog names a tool's call: a file's name, a host, or the tool itself.
func nameInDialog(prompt schema.Prompt) string {
	if files := patchedFiles(prompt.Text); prompt.Tool == patchTool && len(files) > 0 {
		return filepath.Base(files[0])
	}
	if address, err := url.Parse(prompt.Subject); err == nil && address.Host != "" {
		return address.Hostname()
	}
	if prompt.Subject != "" {
		return filepath.Base(prompt.Subject)
	}
	parts := strings.Split(prompt.Tool, "__") // as in mcp__server__tool
	return parts[len(parts)-1]
}

// squeezed drops what wrapping and a dialog's frame add to a text.
func squeezed(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "│", "")), "")
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
