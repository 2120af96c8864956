package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// diagnose names the mistake that keeps text from being JSON, if there is one.
func diagnose(text []byte) *SyntaxError {
	if utf8.Valid(text) && json.Valid(text) {
		return nil
	}
	isUTF16 := bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
	if isUTF16 || bytes.IndexByte(text, 0) >= 0 {
		return &SyntaxError{Line: 1, Cause: "the file is UTF-16 or binary; save it as UTF-8"}
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return &SyntaxError{Line: number, Cause: "the text is not UTF-8; save the file as UTF-8"}
		}
		for _, marker := range []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"} {
			if bytes.HasPrefix(line, []byte(marker)) {
				return &SyntaxError{Line: number, Cause: "git left conflict markers here; " +
					"keep one side and delete the markers"}
			}
		}
	}
	// With a NUL at its end, text that stops early fails on a byte of its own.
	terminated := append(bytes.Clone(text), 0)
	err := json.Unmarshal(terminated, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return &SyntaxError{Line: 1, Cause: "the file is not JSON"}
	}
	offset, cause := explain(text, int(syntax.Offset)-1, syntax.Error())
	return &SyntaxError{Line: 1 + bytes.Count(text[:offset], []byte("\n")), Cause: cause}
}

// explain turns the decoder's complaint about the byte at offset into the
// mistake that a person made, and the place where they made it. A json.SyntaxError has its cause only as
// text. That text picks nothing but the advice, and one that is not known here gets the general advice.
func explain(text []byte, offset int, complaint string) (int, string) {
	before := bytes.TrimRight(text[:offset], " \t\r\n")
	found, _ := utf8.DecodeRune(text[offset:])
	closes := found == '}' || found == ']'
	opens := strings.ContainsRune(`"{[`, found)
	afterValue := strings.Contains(complaint, "after") && !strings.HasSuffix(complaint, "key")
	switch {
	case offset == len(text):
		return len(before), "the file ends too early; close every quote and bracket"
	case strings.Contains(complaint, "max depth"):
		return offset, "values are nested too deep; remove the extra brackets"
	case strings.Contains(complaint, "escape"):
		return offset, `a backslash starts an escape in JSON; write it as \\`
	case strings.Contains(complaint, "in string"):
		return offset, `text holds a line break or a tab; close the quote, or write \n or \t`
	case found == '/' || found == '#':
		return offset, "JSON allows no comments; remove this one"
	case closes && bytes.HasSuffix(before, []byte(",")):
		return len(before), "JSON allows no trailing comma; remove it"
	case strings.Contains(complaint, "top-level"):
		return offset, "there is more after the closing bracket; remove it"
	case opens && afterValue:
		return len(before), "a comma is missing; add it"
	case strings.ContainsRune("'‘’“”„", found):
		return offset, fmt.Sprintf(`%c is not a JSON quote; use "`, found)
	case found == '`':
		return offset, "a Markdown fence is not JSON; delete the ``` lines"
	}
	rest, _, _ := bytes.Cut(text[offset:], []byte("\n"))
	return offset, fmt.Sprintf("%.20q is not valid JSON here; check the quotes, commas and brackets",
		bytes.TrimRight(rest, ", \r"))
}
