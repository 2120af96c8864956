package exchange

import (
	"fmt"
	"slices"
	"strings"
)

// readChecklist makes a task of each outer item. What is indented below it, its own checkboxes too, is its
// description.
func (r *reader) readChecklist(file source, body string) error {
	lines := outline(body)
	linesAbove := strings.Count(file.text[:len(file.text)-len(body)], "\n")
	hasBoxes := slices.ContainsFunc(lines, func(l line) bool { return l.box != "" })
	titleLine := pageTitleLine(lines)
	var tasks scope
	var open openHeadings
	for at := 0; at < len(lines); at++ {
		l := lines[at]
		where := fmt.Sprintf("%s: line %d", file.name, linesAbove+l.number)
		isEmptyItem := l.isItem && l.text == ""
		countsAsTask := l.box != "" || !hasBoxes
		switch {
		case l.isBlank(), isEmptyItem:
		case l.number == titleLine:
			// The page's own title is neither a status nor a label.
		case l.level > 0:
			open.enter(l)
		case l.isItem && countsAsTask:
			end := at + 1
			for end < len(lines) && belongs(lines[end], lines[end-1], l) {
				end++
			}
			t := &task{where: where, headings: open.innermostFirst()}
			t.Title = l.text
			t.Description = unindent(lines[at+1 : end])
			t.Column = statusOfBox(l.box)
			tasks = append(tasks, t)
			at = end - 1
		default:
			r.warnings.add("text that is no item of the checklist is left out", where)
		}
	}
	if len(tasks) == 0 {
		return fmt.Errorf("%s has no items such as `- [ ] Fix the login`; pass --as task to import it as one task",
			file.name)
	}
	r.markdown = append(r.markdown, tasks...)
	return nil
}

// pageTitleLine returns the line number of the first heading, if no other heading is of level one as it is. Else 0.
func pageTitleLine(lines []line) int {
	headings := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.level == 0 })
	if len(headings) == 0 || headings[0].level != 1 {
		return 0
	}
	if slices.ContainsFunc(headings[1:], func(l line) bool { return l.level == 1 }) {
		return 0
	}
	return headings[0].number
}

// openHeadings has the heading that is in force at each level.
type openHeadings [6]string

func (o *openHeadings) enter(heading line) {
	clear(o[heading.level-1:])
	o[heading.level-1] = heading.text
}

func (o *openHeadings) innermostFirst() []string {
	var headings []string
	for _, heading := range slices.Backward(o[:]) {
		if heading != "" {
			headings = append(headings, heading)
		}
	}
	return headings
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
		if strings.TrimSpace(l.raw) == "" {
			continue
		}
		if least < 0 || l.indent < least {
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
