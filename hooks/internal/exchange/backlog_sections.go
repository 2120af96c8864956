package exchange

import (
	"cmp"
	"fmt"
	"strings"
)

// readBacklogSections takes the comments out of a Backlog.md task's text, and returns the rest without the tool's
// marks.
func (t *task) readBacklogSections(body string) (string, error) {
	if before, rest, found := strings.Cut(body, "<!-- COMMENTS:BEGIN -->"); found {
		comments, after, _ := strings.Cut(rest, "<!-- COMMENTS:END -->")
		parsed, err := t.readBacklogComments(comments)
		if err != nil {
			return "", err
		}
		if parsed {
			body = strings.TrimSuffix(strings.TrimSpace(before), "## Comments") + strings.TrimLeft(after, " \t\n")
		}
	}
	var kept strings.Builder
	for line := range strings.Lines(body) {
		if !isSectionMark(strings.TrimSpace(line)) {
			kept.WriteString(line)
		}
	}
	text := trimBlankLines(kept.String())
	if first, rest, _ := strings.Cut(text, "\n"); strings.EqualFold(strings.TrimSpace(first), "## Description") {
		text = rest
	}
	return text, nil
}

func isSectionMark(line string) bool {
	if !strings.HasPrefix(line, "<!-- ") {
		return false
	}
	return strings.HasSuffix(line, ":BEGIN -->") || strings.HasSuffix(line, ":END -->")
}

// readBacklogComments reads pairs of fields and text, each ended by a rule. It reports false for anything else,
// which then stays in the description.
func (t *task) readBacklogComments(section string) (bool, error) {
	parts := []string{""}
	for line := range strings.Lines(section) {
		if strings.TrimSpace(line) == "---" {
			parts = append(parts, "")
		} else {
			parts[len(parts)-1] += line
		}
	}
	if len(parts)%2 == 0 || strings.TrimSpace(parts[len(parts)-1]) != "" {
		return false, nil
	}
	for ; len(parts) > 1; parts = parts[2:] {
		object := map[string]any{"text": trimBlankLines(parts[1])}
		for line := range strings.Lines(parts[0]) {
			if key, value, isField := strings.Cut(line, ":"); isField {
				object[key] = strings.TrimSpace(value)
			}
		}
		f := newFields(object)
		comment := readComment(f)
		if f.err != nil {
			return false, fmt.Errorf("in a comment: %w", f.err)
		}
		if comment.Text != "" {
			comment.Author = cmp.Or(comment.Author, "unknown") // else it would pass for a comment by whoever imports it
			t.Comments = append(t.Comments, comment)
		}
	}
	return true, nil
}
