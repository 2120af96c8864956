package schema

import (
	"fmt"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// Warning is something in a layout file that was skipped, or read differently from how it is written.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Next is the operation that Message names, if any.
	Next Op `json:"-"`
}

func (w Warning) String() string { return located(w.File, w.Line, w.Message) }

// Notice returns the warning in the form that front ends word.
func (w Warning) Notice() Notice {
	return Notice{Kind: AboutLayout, Severity: SeverityWarning, Text: w.String(), Next: w.Next.asNext()}
}

// layoutWarning is a Warning with what a check or an edit needs to know about it.
type layoutWarning struct {
	Warning
	// severity is SeverityError for a mistake that must fail a check, though the JSON Schema may not see it.
	severity Severity
	// key is the key whose value is to blame, if there is one.
	key string
}

// cause is the message without its last part, which says what the reader does about it.
func (w Warning) cause() string {
	if at := strings.LastIndex(w.Message, "; "); at >= 0 {
		return w.Message[:at]
	}
	return w.Message
}

// layoutError says why a layout file cannot be read at all.
type layoutError struct {
	File  string
	Line  int    // 0 when the cause is the file as a whole
	Cause string // ends with the way out
}

func (e *layoutError) Error() string { return located(e.File, e.Line, e.Cause) }

func layoutErrorAt(node *jsontree.Node, format string, args ...any) *layoutError {
	return &layoutError{File: node.File, Line: node.Line, Cause: fmt.Sprintf(format, args...)}
}

func located(file string, line int, message string) string {
	if line == 0 {
		return file + ": " + message
	}
	return fmt.Sprintf("%s:%d: %s", file, line, message)
}

// alternatives joins choices as "a, b or c".
func alternatives[T ~string](choices []T) string {
	var text strings.Builder
	for i, choice := range choices {
		switch {
		case i > 0 && i == len(choices)-1:
			text.WriteString(" or ")
		case i > 0:
			text.WriteString(", ")
		}
		text.WriteString(string(choice))
	}
	return text.String()
}

func named(kind, name string) string { return fmt.Sprintf("%s %q", kind, name) }
