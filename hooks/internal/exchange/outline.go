package exchange

import "strings"

// line is a line of Markdown, with as much structure as a list of tasks needs.
type line struct {
	raw    string
	number int
	indent int
	// text is what follows the marks of a heading or an item.
	text string
	// level is a heading's.
	level  int
	isItem bool
	// box is what stands between an item's brackets, or empty without them.
	box string
	// hidden is true in an HTML comment, and for a rule.
	hidden bool
}

func (l line) isBlank() bool { return l.hidden || strings.TrimSpace(l.raw) == "" }

// outline finds headings and items, but not in code blocks or comments.
func outline(text string) []line {
	var lines []line
	inComment := false
	fence := "" // what closes the code block that is open
	for i, raw := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(raw)
		l := line{raw: raw, number: i + 1, indent: indentOf(raw)}
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence) == "" {
				fence = ""
			}
		case inComment || strings.HasPrefix(trimmed, "<!--"):
			l.hidden = true
			inComment = !strings.Contains(trimmed, "-->")
		case isFence(trimmed):
			language := strings.TrimLeft(trimmed, trimmed[:1])
			fence = strings.TrimSuffix(trimmed, language)
		case isUnderline(trimmed) && endsInLoneLine(lines):
			lines[len(lines)-1].underline(raw)
			continue
		case len(trimmed) > 2 && strings.Trim(trimmed, "-*_ ") == "":
			l.hidden = true
		default:
			l.readMarks(trimmed)
		}
		lines = append(lines, l)
	}
	return lines
}

// indentOf counts a tab as four spaces.
func indentOf(raw string) int {
	lead := strings.TrimSuffix(raw, strings.TrimLeft(raw, " \t\u00a0"))
	return len([]rune(strings.ReplaceAll(lead, "\t", "    ")))
}

func isUnderline(text string) bool {
	if len(text) < 3 {
		return false
	}
	return strings.Trim(text, "=") == "" || strings.Trim(text, "-") == ""
}

// underline makes a heading of the line, given the row of = or - below it.
func (l *line) underline(raw string) {
	l.level = 1
	if strings.Contains(raw, "-") {
		l.level = 2
	}
	l.text = strings.TrimSpace(l.raw)
	l.raw += "\n" + raw
}

func isFence(text string) bool {
	if strings.HasPrefix(text, "~~~") {
		return true
	}
	// With more backticks later on, the line is inline code.
	return strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`")
}

// endsInLoneLine reports whether the last line is a paragraph of its own, which an underline makes a heading.
func endsInLoneLine(lines []line) bool {
	if len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1]
	isProse := !last.isBlank() && !last.isItem && last.level == 0 && last.indent == 0
	startsParagraph := len(lines) == 1 || lines[len(lines)-2].isBlank()
	return isProse && startsParagraph
}

func (l *line) readMarks(text string) {
	mark := text
	rest := ""
	if at := strings.IndexAny(text, " \t\u00a0["); at >= 0 {
		mark = text[:at]
		rest = strings.TrimSpace(text[at:])
	}
	number := strings.TrimRight(mark, ".)")
	switch {
	case mark != "" && len(mark) <= 6 && strings.Trim(mark, "#") == "" && l.indent < 4:
		l.level = len(mark)
		l.text = rest
		if unclosed := strings.TrimRight(rest, "#"); strings.HasSuffix(unclosed, " ") {
			l.text = strings.TrimSpace(unclosed)
		}
		return
	case mark == "-" || mark == "*" || mark == "+" || mark == "•":
		l.isItem = true
	case number != "" && len(number) == len(mark)-1 && onlyDigits(number):
		l.isItem = true
	case mark != "":
		return
	}
	// A box is followed by a space, unlike the text of a link.
	inside, after, closed := strings.Cut(strings.TrimPrefix(rest, "["), "]")
	inside = strings.TrimSpace(inside)
	if closed && rest[0] == '[' && isBoxMark(inside) && !strings.HasPrefix(after, "(") {
		l.isItem = true
		l.box = "[" + strings.ToLower(inside) + "]"
		rest = strings.TrimSpace(after)
	}
	l.text = rest
}

func isBoxMark(inside string) bool {
	if inside == "" {
		return true
	}
	return len([]rune(inside)) == 1 && strings.ContainsAny(inside, "xX-/~>!?✓✔")
}
