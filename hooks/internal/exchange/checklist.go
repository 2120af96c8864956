package exchange

import (
	"fmt"
	"slices"
	"strings"
)

// readChecklist makes a task of each outer item. What is indented below it, its own checkboxes too, is its description.
func (b *Batch) readChecklist(file source, body string) error {
	lines := outline(body)
	above := strings.Count(file.text[:len(file.text)-len(body)], "\n")
	hasBoxes := slices.ContainsFunc(lines, func(l line) bool { return l.box != "" })
	headings := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.level == 0 })
	var tasks scope
	var open [6]string // the heading in force at each level
	for at := 0; at < len(lines); at++ {
		l := lines[at]
		where := fmt.Sprintf("%s: line %d", file.name, above+l.number)
		switch {
		case l.isBlank(), l.isItem && l.text == "":
		case l.level > 0:
			// The page's own title is neither a status nor a label.
			isTitle := l.level == 1 && l.number == headings[0].number && !slices.ContainsFunc(headings[1:], func(h line) bool { return h.level == 1 })
			clear(open[l.level-1:])
			if !isTitle {
				open[l.level-1] = l.text
			}
		case l.isItem && (l.box != "" || !hasBoxes):
			end := at + 1
			for end < len(lines) && belongs(lines[end], lines[end-1], l) {
				end++
			}
			t := &task{where: where, headings: slices.DeleteFunc(slices.Clone(open[:]), func(heading string) bool { return heading == "" })}
			slices.Reverse(t.headings)
			t.Title = l.text
			t.Description = unindent(lines[at+1 : end])
			t.Column = statusOfBox(l.box)
			tasks = append(tasks, t)
			at = end - 1
		default:
			b.doubts.add("text that is no item of the checklist is left out", where)
		}
	}
	if len(tasks) == 0 {
		return fmt.Errorf("%s has no items such as `- [ ] Fix the login`; pass --as task to import it as one task", file.name)
	}
	b.markdown = append(b.markdown, tasks...)
	return nil
}

// belongs reports whether a line continues an item. One space more is a slip, and nests nothing.
func belongs(l, previous, item line) bool {
	wraps := !previous.isBlank() && !l.isItem && l.level == 0 && !l.hidden
	return strings.TrimSpace(l.raw) == "" || l.indent > item.indent+1 || wraps
}

func statusOfBox(box string) string {
	switch box {
	case "[x]", "[✓]", "[✔]":
		return "Done"
	case "[-]":
		return "Cancelled"
	case "[/]", "[~]":
		return "In Progress"
	}
	return ""
}

func unindent(lines []line) string {
	least := -1
	for _, l := range lines {
		if strings.TrimSpace(l.raw) != "" && (least < 0 || l.indent < least) {
			least = l.indent
		}
	}
	var text strings.Builder
	for _, l := range lines {
		if rest := strings.TrimLeft(l.raw, " \t\u00a0"); rest != "" {
			text.WriteString(strings.Repeat(" ", max(l.indent-least, 0)) + rest)
		}
		text.WriteByte('\n')
	}
	return trimBlankLines(text.String())
}

func looksLikeMarkdown(text string) bool {
	lines := outline(text)
	return strings.HasPrefix(text, "---") || lines[0].level > 0 || lines[0].isItem || lines[0].hidden ||
		slices.ContainsFunc(lines, func(l line) bool { return l.box != "" })
}
