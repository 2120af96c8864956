package history

import (
	"slices"
	"strings"
)

// typed returns what a person entered, given what a CLI stored in their name.
func typed(text string) string {
	text = strings.TrimSpace(text)
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	injected := []string{
		"<system-reminder>", "<local-command-", "<task-notification>", "<bash-",
		"[Request interrupted by user", "<session_context>", "<user_info>",
	}
	switch {
	case starts("<command-name>"), starts("<command-message>"):
		return strings.TrimSpace(inTag(text, "command-name") + " " + inTag(text, "command-args"))
	case slices.ContainsFunc(injected, starts):
		return ""
	}
	return withoutPasteMarks(text)
}

// withoutPasteMarks drops the lines that Claude Code puts around a long paste.
func withoutPasteMarks(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, `<pasted_content id="`) && !strings.HasPrefix(line, `</pasted_content id="`) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// inTag returns what is between the first opening of a tag and its last closing,
// since a person can write the tag too.
func inTag(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 {
		return text[:end]
	}
	return text
}
