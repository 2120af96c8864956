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
func outline(text string) (lines []line) {
	closer := ""
	number := 0
	for raw := range strings.SplitSeq(text, "\n") {
		number++
		trimmed := strings.TrimSpace(raw)
		lead := raw[:len(raw)-len(strings.TrimLeft(raw, " \t\u00a0"))]
		l := line{raw: raw, number: number, indent: len([]rune(strings.ReplaceAll(lead, "\t", "    ")))}
		switch {
		case closer == "-->" || closer == "" && strings.HasPrefix(trimmed, "<!--"):
			l.hidden = true
			closer = "-->"
			if strings.Contains(trimmed, closer) {
				closer = ""
			}
		case closer != "":
			if strings.HasPrefix(trimmed, closer) && strings.Trim(trimmed, closer) == "" {
				closer = ""
			}
		case isFence(trimmed):
			closer = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		case len(trimmed) > 2 && (strings.Trim(trimmed, "=") == "" || strings.Trim(trimmed, "-") == "") && underlines(lines):
			above := &lines[len(lines)-1]
			above.level = 1 + strings.Count(trimmed[:1], "-")
			above.text = strings.TrimSpace(above.raw)
			above.raw = above.raw + "\n" + raw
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

func isFence(text string) bool {
	return strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`")
}

// underlines reports whether the last line is a paragraph of its own, which a rule below makes a heading.
func underlines(lines []line) bool {
	if len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1]
	return !last.isBlank() && !last.isItem && last.level == 0 && last.indent == 0 && (len(lines) == 1 || lines[len(lines)-2].isBlank())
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
	case number != "" && len(number) == len(mark)-1 && strings.Trim(number, digits) == "":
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
	return inside == "" || len([]rune(inside)) == 1 && strings.ContainsAny(inside, "xX-/~>!?✓✔")
}
