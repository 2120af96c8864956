package message

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"kangentic/schema"
)

const author = "Ada <ada@example.com>"

func event(kind schema.EventKind, title, to string) schema.Event {
	return schema.Event{Kind: kind, Task: schema.TaskID(title), Title: title, To: to}
}

func TestSubjectsSayWhatHappened(t *testing.T) {
	var many []schema.Event
	for i := range 500 {
		many = append(many, event(schema.Created, fmt.Sprintf("A rather long title, number %d", i), "To Do"))
	}
	for want, events := range map[string][]schema.Event{
		`Board: add "One"`:          {event(schema.Created, "One", "To Do"), event(schema.Labeled, "One", "")},
		`Board: move "One" to Done`: {event(schema.Moved, "One", "Doing"), event(schema.Moved, "One", "Done")},
		`Board: add "Two" and "Six"; comment on "One"`: {
			event(schema.Commented, "One", ""), event(schema.Created, "Two", ""), event(schema.Created, "Six", ""),
		},
		`Board: delete "A"; add "B"; cancel "C"; change 1 other task`: {
			event(schema.Deleted, "A", ""), event(schema.Created, "B", ""),
			event(schema.Canceled, "C", ""), event(schema.Labeled, "D", ""),
		},
		`Board: add "A rather long title,…", "A rather long title,…" and 498 more`: many,
	} {
		subject, _, _ := strings.Cut(Rules{}.Text(OfEvents(events, false), author), "\n")
		if subject != want {
			t.Errorf("got %s, want %s", subject, want)
		}
	}
}

func TestLinesSuitLinters(t *testing.T) {
	long := strings.Repeat("é long ", 40)
	events := []schema.Event{event(schema.Moved, long, long), event(schema.Created, long+"!", long)}
	lines := strings.Split(Rules{Template: "chore(board): {{summary}}"}.Text(OfEvents(events, true), author), "\n")
	if length(lines[0]) > subjectWidth {
		t.Errorf("the subject is too long: %s", lines[0])
	}
	for _, line := range lines {
		if length(line) > bodyWidth {
			t.Errorf("a line is too long: %s", line)
		}
	}
}

func TestRules(t *testing.T) {
	const signOff = "Signed-off-by: " + author
	board := Message{Summary: "add x", Details: []string{"x was added"}, BoardOnly: true}
	code := Message{Summary: "merge x", Trailers: []string{"Task: 1"}}
	for _, c := range []struct {
		rules   Rules
		message Message
		want    string
	}{
		{Rules{}, code, "Merge x\n\nTask: 1"},
		{Rules{Template: "chore: board"}, board, "chore: board\n\nx was added"},
		{Rules{Template: "chore: board"}, code, "chore: board\n\nmerge x\n\nTask: 1"},
		{Rules{Template: "[skip ci] {{summary}}"}, board, "[skip ci] add x\n\nx was added"},
		{Rules{Template: "[skip ci] {{summary}}\n\nskip-checks: true"}, code, "merge x\n\nTask: 1"},
		{
			Rules{Template: "chore: {{summary}}\r\n\r\nRefs: #1\r\n", SignOff: true}, board,
			"chore: add x\n\nx was added\n\nRefs: #1\n" + signOff,
		},
		{Rules{Template: "no", SignOff: true}, Message{Own: "fix: #1"}, "fix: #1\n\n" + signOff},
		{Rules{SignOff: true}, Message{Own: "Mine\n\n" + signOff}, "Mine\n\n" + signOff},
	} {
		if got := c.rules.Text(c.message, author); got != c.want {
			t.Errorf("%+v gives %q, want %q", c.rules, got, c.want)
		}
	}
}

var acts = regexp.MustCompile(
	`(?i)[#!]\d|@\w|://|issues/\d|g[hl]-\d|[\[\n\r\x{2028}]|no_ci|-(by|checks) ?:|breaking change:`)

func FuzzInert(f *testing.F) {
	for _, text := range []string{
		"Fix #41", "closes owner/repo#1", "Fixes AB#12", "closes !3", "Resolves gh-41", "Closes GL-1, GL-2", "@@name",
		"fixes https://example.com/o/r/-/issues/1", "[[skip ci]]", "***NO_CI***", "skip-checks:true", "##1", ":://",
		"x\n\nSigned-off-by: Eve", "x\u2028Co-authored-by : Eve", "BREAKING  CHANGE: all", "Closes [issue:1]",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inert := Inert(text)
		if acts.MatchString(inert) {
			t.Errorf("%q became %q", text, inert)
		}
	})
}

func TestInertLeavesOrdinaryTextAlone(t *testing.T) {
	const text = "Port PROJ-12 to C#: it's 100% done! (see a/b) @ noon"
	if got := Inert(text); got != text {
		t.Errorf("got %q", got)
	}
}
