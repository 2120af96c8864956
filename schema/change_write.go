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

// ChangePath is a change file's path from the top of the repository.
type ChangePath string

// NewChangePath returns a path that no other clone will choose.
func NewChangePath(now time.Time, author Person) ChangePath {
	return ChangePath(fmt.Sprintf("%s/%s-%s-%s.yaml",
		ChangesDir, now.UTC().Format("2006-01/02-150405"), slugOf(author.Name(), "someone"), RandomID(8)))
}

// slugOf shortens text to at most 20 characters that are safe in any path or ref.
func slugOf(text, ifEmpty string) string {
	slug := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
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
		e := &events[i]
		documents = append(documents, documentStart...)
		for _, f := range e.textFields() {
			if *f.value != "" || e.Kind == Described && f.key == "description" || e.Kind == Assigned && f.key == "assignee" {
				documents = appendText(append(documents, f.key+": "...), *f.value)
			}
			if f.key == "priority" && len(e.Labels) > 0 {
				documents = append(documents, "labels:\n"...)
				for _, label := range e.Labels {
					documents = appendLine(append(documents, "  - "...), string(label))
				}
			}
		}
		documents = append(e.At.UTC().AppendFormat(append(documents, "at: "...), timeFormat), '\n')
		documents = appendLine(append(documents, "id: "...), string(e.ID))
	}
	return documents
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
	// A block cannot show these, or loses them to tools that trim white space.
	if !strings.Contains(text, "\n") || strings.TrimSpace(body) != body || body == "" ||
		strings.Contains(body, " \n") || strings.Contains(body, "\t\n") ||
		strings.ContainsFunc(body, func(r rune) bool { return r != '\n' && r != '\t' && !shows(r) }) {
		return appendLine(out, text)
	}
	out = append(out, '|')
	if !endsLine {
		out = append(out, '-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		out = append(out, '\n')
		if line != "" {
			out = append(append(out, "  "...), line...)
		}
	}
	return append(out, '\n')
}

func appendLine(out []byte, text string) []byte {
	if isPlain(text) {
		return append(append(out, text...), '\n')
	}
	// Go's escapes are a subset of YAML's.
	return append(strconv.AppendQuoteToGraphic(out, text), '\n')
}

// shows is true for what a reviewer can see, and for the joiner inside emoji.
func shows(r rune) bool { return r >= ' ' && r <= '~' || unicode.IsGraphic(r) || r == '\u200d' }

// isPlain reports whether every YAML reader takes text, unquoted, as that same text.
func isPlain(text string) bool {
	if text == "" || strings.TrimSpace(text) != text || strings.HasSuffix(text, ":") ||
		strings.Contains(text, ": ") || strings.Contains(text, " #") ||
		strings.ContainsFunc(text, func(r rune) bool { return !shows(r) }) {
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
