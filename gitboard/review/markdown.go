package review

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"kangentic/schema"
)

const (
	// commentBytes leaves room under GitHub's 65,536 characters for what a workflow adds.
	commentBytes = 60_000
	// sectionBytes is kept back for each later section, so that none is crowded out.
	sectionBytes = 3_000
	lineRunes    = 700
	mostDetails  = 20
)

// Markdown returns the report as a pull request's comment. Whatever does not fit is counted instead.
func (r *Report) Markdown() string {
	var out strings.Builder
	out.WriteString("## Board changes\n\n" + inline(fmt.Sprintf("From %q to %q.", r.Base, r.Head)) + "\n")
	if r.Empty() {
		out.WriteString("\nThe board does not change.\n")
	}
	sections := r.Sections()
	for i, section := range sections {
		later := len(sections) - 1 - i
		room := commentBytes - out.Len() - later*sectionBytes
		out.WriteString(section.markdown(room))
	}
	return out.String()
}

// markdown gives the room to the sentences first, so that one long script cannot hide the next.
func (s Section) markdown(room int) string {
	diff := schema.OpDiff.Action()
	leftOut := fmt.Sprintf("\n  Too long for a comment: read it with %s.\n\n", diff)
	heading := "\n### " + s.Title + "\n\n"
	if s.Urgent {
		heading = "\n### ⚠️ " + s.Title + "\n\n"
	}
	room -= len(heading) + 100 // for the closing count
	var items []string
	for _, item := range s.Items {
		text := item.markdown()
		cost := len(text)
		if item.Verbatim != "" {
			cost += len(leftOut)
		}
		if cost > room {
			break
		}
		items = append(items, text)
		room -= cost
	}
	for i := range items {
		if s.Items[i].Verbatim == "" {
			continue
		}
		block := fenced(s.Items[i].Verbatim)
		if len(block)-len(leftOut) > room {
			block = leftOut
		}
		items[i] += block
		room -= len(block) - len(leftOut)
	}
	if more := len(s.Items) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("- … and %d more, which %s lists\n", more, diff))
	}
	return heading + strings.Join(items, "")
}

func (item Item) markdown() string {
	text := "- " + inline(item.Text) + "\n"
	for i, detail := range item.Details {
		if i == mostDetails {
			return text + fmt.Sprintf("  - … and %d more\n", len(item.Details)-i)
		}
		text += "  - " + inline(detail) + "\n"
	}
	return text
}

// inline leaves only plain words outside code spans. Backslashes would not do:
// GitHub finds mentions, references and addresses after it has removed them.
func inline(sentence string) string {
	rest := schema.OneLine(sentence)
	if short := fmt.Sprintf("%.*s", lineRunes, rest); short != rest {
		rest = short + "…"
	}
	var words []string
	rest = strings.TrimSpace(rest)
	for rest != "" {
		quoted := ""
		if rest[0] == '"' {
			quoted, _ = strconv.QuotedPrefix(rest) // without its end, it is a word like any other
		}
		tail, _, _ := strings.Cut(rest[len(quoted):], " ")
		rest = strings.TrimLeft(rest[len(quoted)+len(tail):], " ")
		switch {
		case quoted == "" && isPlainWord(tail):
			words = append(words, tail)
		case len(quoted) > len(`""`) && strings.Trim(tail, closers) == "":
			text := strings.NewReplacer(`\"`, `"`, `\\`, `\\`).Replace(quoted[1 : len(quoted)-1])
			words = append(words, codeSpan(text)+tail)
		default:
			words = append(words, codeSpan(quoted+tail))
		}
	}
	return strings.Join(words, " ")
}

const closers = ".,:;)"

func isPlainWord(word string) bool {
	bare := strings.TrimRight(strings.TrimPrefix(word, "("), closers)
	return !strings.ContainsFunc(bare, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\''
	})
}

func codeSpan(text string) string {
	// Renderers give up on a very long delimiter.
	text = strings.ReplaceAll(text, "````", `\x60\x60\x60\x60`)
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fenced returns a code block inside a list's item.
func fenced(text string) string {
	const longestFence = 80 // renderers stop counting a fence's length not far beyond
	indent := "  "
	fence := strings.Repeat("`", max(longestTicks(text)+1, 3))
	if len(fence) > longestFence {
		indent = "      "
		fence = "```" // a line that is indented so far cannot close the block
	}
	body := strings.ReplaceAll(strings.TrimSuffix(schema.Printable(text), "\n"), "\n", "\n"+indent)
	return "\n  " + fence + "text\n" + indent + body + "\n  " + fence + "\n\n"
}

func longestTicks(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
