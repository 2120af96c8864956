package schema

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Where tasks live in a repository.
const (
	ChangesDir     = ".gitboard/changes"
	AttachmentsDir = ".gitboard/attachments"
)

// timeFormat is how events and session pointers spell a moment, always in UTC.
const timeFormat = "2006-01-02T15:04:05.000Z"

const documentStart = "---\n"

// keyBeforeLabels is the text field after which an event's labels stand in a change file.
const keyBeforeLabels = "priority"

// ChangePath is a change file's path from the top of the repository.
type ChangePath string

// NewChangePath returns a path that no other clone will choose. It matches MarkedChanges.
func NewChangePath(now time.Time, author Person) ChangePath {
	return ChangePath(fmt.Sprintf("%s/%s-%s-%s%s.yaml",
		ChangesDir, now.UTC().Format("2006-01/02-150405"), slugOf(author.Name(), "someone"), markerLetter, RandomID(7)))
}

// slugOf shortens text to at most 20 characters that are safe in any path or ref.
func slugOf(text, ifEmpty string) string {
	words := strings.FieldsFunc(strings.ToLower(text), isOutsideBase36)
	slug := strings.Join(words, "-")
	slug = strings.TrimRight(slug[:min(len(slug), 20)], "-")
	if slug == "" {
		return ifEmpty
	}
	return slug
}

// AppendEvents appends one YAML document for each event. The YAML library is
// not used to write: it puts any text that holds an emoji on one escaped line,
// which a reviewer cannot read.
func AppendEvents(documents []byte, events []Event) []byte {
	for i := range events {
		documents = appendEvent(documents, &events[i])
	}
	return documents
}

func appendEvent(out []byte, e *Event) []byte {
	out = append(out, documentStart...)
	for _, f := range e.textFields() {
		if *f.value != "" || e.Kind.writesEmpty(f.key) {
			out = append(out, f.key...)
			out = append(out, ": "...)
			out = appendText(out, *f.value)
		}
		if f.key == keyBeforeLabels && len(e.Labels) > 0 {
			out = append(out, "labels:\n"...)
			for _, label := range e.Labels {
				out = append(out, "  - "...)
				out = appendLine(out, string(label))
			}
		}
	}
	out = append(out, "at: "...)
	out = e.At.UTC().AppendFormat(out, timeFormat)
	out = append(out, "\nid: "...)
	return appendLine(out, string(e.ID))
}

// writesEmpty is true of a key that such an event can clear, so that a reviewer sees that it does.
func (k EventKind) writesEmpty(key string) bool {
	switch k {
	case Described:
		return key == "description"
	case Assigned:
		return key == "assignee"
	}
	return false
}

func changeHeader() string { return fmt.Sprintf("format: %d\n", Format) }

// ChangeFiles turns documents into the content of a change file, or of several
// where one would be over the limit.
func ChangeFiles(documents []byte) [][]byte {
	var files [][]byte
	for len(documents) > 0 {
		end := len(documents)
		// Half the limit, so that a checkout that turns LF into CRLF stays under it too.
		if room := MaxChangeFileBytes / 2; end > room {
			if last := bytes.LastIndex(documents[:room], []byte("\n"+documentStart)); last >= 0 {
				end = last + 1
			}
		}
		files = append(files, append([]byte(changeHeader()), documents[:end]...))
		documents = documents[end:]
	}
	return files
}

func appendText(out []byte, text string) []byte {
	body, endsLine := strings.CutSuffix(text, "\n")
	if !strings.Contains(text, "\n") || !fitsBlock(body) {
		return appendLine(out, text)
	}
	out = append(out, '|')
	if !endsLine {
		out = append(out, '-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		out = append(out, '\n')
		if line != "" {
			out = append(out, "  "...)
			out = append(out, line...)
		}
	}
	return append(out, '\n')
}

// fitsBlock is false of text that a YAML block cannot show, or would lose to tools that trim white space.
func fitsBlock(body string) bool {
	if body == "" || strings.TrimSpace(body) != body {
		return false
	}
	if strings.Contains(body, " \n") || strings.Contains(body, "\t\n") {
		return false
	}
	return !strings.ContainsFunc(body, func(r rune) bool { return r != '\n' && r != '\t' && !isVisible(r) })
}

func appendLine(out []byte, text string) []byte {
	if isPlain(text) {
		out = append(out, text...)
	} else {
		out = strconv.AppendQuoteToGraphic(out, text) // Go's escapes are a subset of YAML's
	}
	return append(out, '\n')
}

// isVisible is true for what a reviewer can see, and for the joiner inside emoji.
func isVisible(r rune) bool {
	isASCII := r >= ' ' && r <= '~' // the usual case, and quicker than IsGraphic
	return isASCII || unicode.IsGraphic(r) || r == '\u200d'
}

// isPlain reports whether every YAML reader takes text, unquoted, as that same text.
func isPlain(text string) bool {
	if text == "" || strings.TrimSpace(text) != text || strings.HasSuffix(text, ":") ||
		strings.Contains(text, ": ") || strings.Contains(text, " #") ||
		strings.ContainsFunc(text, func(r rune) bool { return !isVisible(r) }) {
		return false
	}
	first := text[0]
	switch {
	case first >= '0' && first <= '9':
		// Ids start with a digit as often as not. Quote what could be a number or a date.
		return strings.Count(text, "-") > 3 || strings.Trim(strings.ToLower(text), "0123456789abcdefxotz_.:+- ") != ""
	case first < 0x80 && !unicode.IsLetter(rune(first)):
		return false
	case len(text) > len("false"):
		return true
	}
	switch strings.ToLower(text) {
	case "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return false
	}
	return true
}
