package exchange

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"kangentic/schema"
)

func readOne(t *testing.T, name, text string) ([]*task, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	b, err := Read(t.Context(), ReadOptions{Paths: []string{path}})
	if err != nil {
		return nil, err
	}
	return b.tasks, nil
}

func asJSON(tasks ...*task) string {
	var portable []schema.PortableTask
	for _, t := range tasks {
		portable = append(portable, t.PortableTask)
	}
	text, _ := json.Marshal(portable)
	return norm.NFC.String(string(text))
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	samples := map[string]string{
		"issues.json": "[\n{\"number\": 1, \"title\": \"Café\", \"labels\": [{\"name\": \"bug\"}]}\n]\n",
		"tasks.jsonl": "{\"title\": \"Café\"}\n{\"title\": \"Tea\", \"createdAt\": \"2024-03-04\"}\n",
		"task.md":     "---\ntitle: Café\nlabels:\n  - bug\ncreated_date: '2024-03-04 05:06'\n---\n\nOne\n\nTwo\n",
		"TODO.md":     "# Plans\n\n- [ ] Café\n  Hot.\n- [x] Tea\n",
	}
	ways := map[string]func(string) string{
		"BOM":         func(s string) string { return "\ufeff" + s },
		"CRLF":        func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"blank lines": func(s string) string { return "\n \n" + s + "\n\n" },
		"decomposed":  func(s string) string { return strings.ReplaceAll(s, "é", "e\u0301") },
		"no last LF":  strings.TrimSpace,
		"other case":  strings.NewReplacer("title", "TITLE", "labels", "Labels", "[x]", "[X]", "createdAt", "created_at").Replace,
		"other dates": strings.NewReplacer("'2024-03-04 05:06'", "4 March 2024 6:06 am +01:00", "2024-03-04", "2024/3/4").Replace,
		"PowerShell": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return encoded
		},
	}
	for name, clean := range samples {
		want, err := readOne(t, name, clean)
		if err != nil || want[0].Title != "Café" {
			t.Fatalf("%s: %s, %v", name, asJSON(want...), err)
		}
		for way, save := range ways {
			if got, err := readOne(t, name, save(clean)); err != nil || asJSON(got...) != asJSON(want...) {
				t.Errorf("%s, %s: %s, %v", name, way, asJSON(got...), err)
			}
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"a.md", "# Fine\nCaf\xe9", "line 2: not UTF-8"},
		{"a.md", "# Fine\r\rCaf\xe9 au lait", "line 3: not UTF-8"},
		{"a.json", "[\x00]\x00", "line 1: a NUL byte"},
		{"a.md", "+++\ntitle = 'x'\n+++", "TOML"},
		{"a.md", "---\na: &x 1\nb: *x\n---", "line 3: YAML aliases"},
		{"a.md", "---\nstatus: a\nstatus: b\n---", `line 3: the key "status" stands twice`},
		{"a.md", "---\ntags: #bug\n---", `"#bug" for a comment`},
		{"a.md", "---\ndescription: See #12\n---", `"#12" for a comment`},
		{"a.md", "---\npriority: 2\n---", `unknown priority "2"`},
		{"a.md", "---\ncreated: soon\n---", `"created" is "soon"`},
		{"a.json", `{"title": "a", "Title": "b"}`, "the same key"},
		{"a.json", `{"title": ["a"]}`, `"title" holds a list`},
		{"a.json", `{"title": "a", "backlog": "maybe"}`, "true or false"},
		{"a.json", `["a"]`, "not an object"},
		{"a.json", `{"title": "a", "attachments": [{"name": "x", "content": "eA==", "sha256": "00"}]}`, "does not match"},
	} {
		if _, err := readOne(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %q", c[1], err, c[2])
		}
	}
}

// Clones of any release must derive the same ids, or a repeated import adds everything again.
func TestDerivedIDsNeverChange(t *testing.T) {
	tasks, err := readOne(t, "a.json", `{"title": "Issue 3", "url": "https://github.com/o/r/issues/3"} {"title": "Plain"}`)
	if err != nil || tasks[0].ID != "5r2dq7y0" || tasks[1].ID != "rcaq3b4h" {
		t.Errorf("%s, %v", asJSON(tasks...), err)
	}
}

// Exports that are already on disk are recognized by these lines.
func TestTheMarksOfAnExportNeverChange(t *testing.T) {
	for got, want := range map[string]string{
		boardMark:      "<!-- A board, written by `kangentic export`. -->",
		manifestHeader: "# The files that `kangentic export` wrote here. It changes no others.\n",
		attributes:     "# Written by `kangentic export`.\n* -text\n",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATaskFileReadsBackExactly(t *testing.T) {
	pieces := []string{
		"a", "é", " ", "\t", "\n", "\n\n", "---", "===", "# ", "> ", "```", "<!--", "-->", endMark, commentMark, boardMark, "<!-- AC:BEGIN -->",
		"\x1b", "\u009b", "\u202e", "\u2028", "\u00a0", "\ufeff", ", ", ": ", "\"", "'", "\\", "@", "null", "~", "- [ ] ", "## Description",
	}
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
	})
	// As the board stores them.
	prose := rapid.Map(text, func(s string) string { return strings.TrimRight(s, " \t\n") })
	line := rapid.Map(text, func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\n", " ")) })
	filled := func(s string) bool { return strings.TrimSpace(s) != "" }
	rapid.Check(t, func(t *rapid.T) {
		at := time.Date(2024, 3, 4, 5, 6, 7, 8e6, time.UTC)
		want := schema.PortableTask{
			ID: "12345678", Title: line.Filter(filled).Draw(t, "title"), Description: prose.Draw(t, "description"), Column: "To Do",
			Priority: schema.PriorityNone, Labels: []schema.Label{schema.Label(line.Filter(filled).Draw(t, "label"))},
			Assignee: line.Draw(t, "assignee"), CreatedAt: at, UpdatedAt: at,
			Comments: slices.Repeat([]schema.PortableComment{{Author: line.Draw(t, "author"), Text: prose.Filter(filled).Draw(t, "comment"), At: at}}, 2),
		}
		file, err := (&Export{}).taskFile(&entry{PortableTask: want, order: "i00000"})
		if err != nil {
			t.Fatal(err)
		}
		b, err := Read(t.Context(), ReadOptions{Paths: []string{"-"}, Stdin: strings.NewReader(string(file))})
		if err != nil {
			t.Fatalf("%v in\n%s", err, file)
		}
		for i, comment := range b.tasks[0].Comments {
			b.tasks[0].Comments[i].Text = strings.TrimSuffix(comment.Text, "\n")
		}
		gotJSON := asJSON(b.tasks...)
		wantJSON := asJSON(&task{PortableTask: want})
		if gotJSON != wantJSON {
			t.Fatalf("got  %s\nwant %s\nfrom\n%s", gotJSON, wantJSON, file)
		}
	})
}
