package env

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"kangentic/schema"
)

// Linef prints a line that may hold anyone's text.
func (e *Env) Linef(format string, args ...any) {
	fmt.Fprintln(e.Out, schema.OneLine(fmt.Sprintf(format, args...)))
}

// Block prints anyone's text, indented, with its line breaks.
func (e *Env) Block(indent, text string) {
	for line := range strings.SplitSeq(schema.Printable(text), "\n") {
		if line != "" {
			line = indent + line
		}
		fmt.Fprintln(e.Out, line)
	}
}

// Show prints data as JSON if --json asks for that, and otherwise calls printText.
func (e *Env) Show(data any, printText func()) error {
	if !e.JSON {
		printText()
		return nil
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(data); err != nil {
		return err
	}
	_, err := e.Out.Write(escapeControls(encoded.Bytes()))
	return err
}

// escapeControls escapes DEL and the C1 controls. JSON lets them through, and terminals act on them.
func escapeControls(encoded []byte) []byte {
	const del = 0x7f
	const firstByteOfC1 = 0xc2
	if bytes.IndexByte(encoded, del) < 0 && bytes.IndexByte(encoded, firstByteOfC1) < 0 {
		return encoded
	}
	isRawControl := func(r rune) bool { return r >= del && unicode.IsControl(r) }
	escaped := make([]byte, 0, len(encoded))
	for {
		at := bytes.IndexFunc(encoded, isRawControl)
		if at < 0 {
			return append(escaped, encoded...)
		}
		control, size := utf8.DecodeRune(encoded[at:])
		escaped = fmt.Appendf(escaped, `%s\u%04x`, encoded[:at], control)
		encoded = encoded[at+size:]
	}
}
