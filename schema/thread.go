package schema

import (
	"cmp"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"
)

// Side says which version of a file a line is counted in.
type Side string

// A diff has two sides.
const (
	// NewSide is the task's work.
	NewSide Side = "new"
	// OldSide is the code that the work started from.
	OldSide Side = "old"
)

// Span is a line, or a range of lines, in a task's work.
type Span struct {
	// Path starts at the top of the repository. On the old side, it is the name that the file had there.
	Path string `json:"path"`
	// Line and EndLine count from 1, and are the same for a single line.
	Line    int  `json:"line"`
	EndLine int  `json:"endLine"`
	Side    Side `json:"side"`
}

// ParseSpan reads FILE:LINE or FILE:FIRST-LAST, on the new side.
func ParseSpan(text string) (Span, error) {
	colon := strings.LastIndexByte(text, ':')
	if colon <= 0 {
		return Span{}, Invalid.Errorf("at", "%q does not name a file and a line; write FILE:LINE, such as main.go:12", text)
	}
	span := Span{Path: text[:colon], Side: NewSide}
	if err := span.readLines(strings.TrimSpace(text[colon+1:])); err != nil {
		return Span{}, err
	}
	return span, span.Check()
}

func (s *Span) readLines(text string) error {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	line, firstErr := strconv.ParseUint(first, 10, 31)
	endLine, lastErr := strconv.ParseUint(last, 10, 31)
	if firstErr != nil || lastErr != nil {
		return Invalid.Errorf("line", "%q is not a line; write a number such as 12, or a range such as 12-15", text)
	}
	s.Line = int(line)
	s.EndLine = int(endLine)
	return nil
}

// Check says why no file could have this span.
func (s Span) Check() error {
	switch {
	case s.Path == "":
		return Invalid.Errorf("path", "the path is empty; name a file")
	case s.Line < 1:
		return Invalid.Errorf("line", "there is no line %d; lines count from 1", s.Line)
	case s.EndLine < s.Line:
		return Invalid.Errorf("endLine", "the range %s runs backwards; put the first line first", s.Lines())
	case s.Side != NewSide && s.Side != OldSide:
		return Invalid.Errorf("side", "unknown side %q; use new or old", s.Side)
	}
	return nil
}

// Lines is "12" or "12-15".
func (s Span) Lines() string {
	if s.EndLine == s.Line {
		return strconv.Itoa(s.Line)
	}
	return fmt.Sprintf("%d-%d", s.Line, s.EndLine)
}

// Label is the span for people, such as "main.go:12 (old side)".
func (s Span) Label() string {
	label := s.Path + ":" + s.Lines()
	if s.Side == OldSide {
		label += " (old side)"
	}
	return label
}

// Anchor is where a thread was opened, with what it takes to find those lines again.
type Anchor struct {
	Span
	// Commit is the commit that the side stood at. Uncommitted lines are not in it.
	Commit CommitID `json:"commit,omitempty"`
	// Quote is the lines, with no final newline.
	Quote string `json:"quote"`
	// Around tells the lines from others that read the same. It holds digests of their neighbours, and no code.
	Around string `json:"around,omitempty"`
}

// Valid reports whether the anchor is well formed, and so safe to look for. Anchors arrive from teammates.
func (a Anchor) Valid() bool {
	hasEachLine := strings.Count(a.Quote, "\n") == a.EndLine-a.Line
	return a.Check() == nil && fs.ValidPath(a.Path) && hasEachLine && (a.Commit == "" || a.Commit.Valid())
}

// Anchor returns the span of a comment that opens a thread. With keys that make no sense, it is an ordinary comment,
// as it is to a build that does not know them.
func (e *Event) Anchor() (Anchor, bool) {
	if e.Path == "" {
		return Anchor{}, false
	}
	span := Span{Path: e.Path, Side: cmp.Or(e.Side, NewSide)}
	if span.readLines(e.Lines) != nil {
		return Anchor{}, false
	}
	anchor := Anchor{Span: span, Commit: e.Commit, Quote: e.Quote, Around: e.Around}
	return anchor, anchor.Valid()
}

// SetAnchor makes a comment open a thread.
func (e *Event) SetAnchor(anchor Anchor) {
	e.Path = anchor.Path
	e.Lines = anchor.Lines()
	e.Side = anchor.Side
	e.Commit = anchor.Commit
	e.Quote = anchor.Quote
	e.Around = anchor.Around
}

// Resolution says who resolved a thread, and when.
type Resolution struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// InThread ties a comment in a task's list of comments to its thread. It is empty for an ordinary comment.
type InThread struct {
	Thread EventID `json:"thread,omitempty"`
	// Anchor and Resolved are set only on a thread's first comment.
	Anchor   *Anchor     `json:"anchor,omitempty"`
	Resolved *Resolution `json:"resolved,omitempty"`
}
