package jsontree

import (
	"strings"
	"testing"
)

func TestParseKeepsOrderAndPositions(t *testing.T) {
	data := "\ufeff{\r\n  \"z\": [1.50, true,\r\n    null],\r\n  \"a\" : \"é\\n&\"\r\n}"
	root, err := Parse("f", []byte(data), 2)
	if err != nil {
		t.Fatal(err)
	}
	got, want := string(root.JSON()), `{"z":[1.50,true,null],"a":"é\n&"}`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, c := range []struct {
		node   *Node
		line   int
		source string
	}{
		{root, 1, strings.TrimPrefix(data, "\ufeff")},
		{root.Get("z").Items[0], 2, "1.50"},
		{root.Get("z").Items[2], 3, "null"},
		{root.Get("a"), 4, `"é\n&"`},
	} {
		if got := data[c.node.Start:c.node.End]; got != c.source || c.node.Line != c.line {
			t.Errorf("got %q on line %d, want %q on line %d", got, c.node.Line, c.source, c.line)
		}
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for _, c := range []struct {
		data  string
		line  int
		cause string
	}{
		{"{\n// why\n}", 2, "no comments"},
		{"{\"a\": 1 /* why */}", 1, "no comments"},
		{"# why\n{}", 1, "no comments"},
		{"{\n\"a\": 1,\n\n}", 2, "trailing comma"},
		{"[\n1,\r\n]", 2, "trailing comma"},
		{"{\n\"a\": 1\n\"b\": 2}", 2, "comma is missing"},
		{"[{}\n{}]", 1, "comma is missing"},
		{"{\"a\" \"b\"}", 1, "not valid JSON"},
		{"{\n'a': 1}", 2, "' is not a JSON quote"},
		{"{\n\"a\": “b”}", 2, "“ is not a JSON quote"},
		{"{\n\"a\": \"C:\\Users\"}", 2, "backslash"},
		{"{\"a\": \"b\nc\"}", 1, "line break"},
		{"{\n\"a\": [1\n\n", 2, "ends too early"},
		{"{\"a\": \"b", 1, "ends too early"},
		{"{}\n{}", 2, "more after the closing bracket"},
		{"{\"a\": True,\n\"b\": 1}", 1, `"True" is not valid JSON`},
		{"```json\n{}\n```", 1, "Markdown fence"},
		{"{\n\"a\": 1,\n<<<<<<< HEAD\n\"b\": 1\n=======\n\"b\": 2\n>>>>>>> x\n}", 3, "conflict markers"},
		{"\xff\xfe{\x00}\x00", 1, "UTF-16"},
		{"{\x00}\x00", 1, "UTF-16"},
		{"{\n\"a\": \"caf\xe9\"}", 2, "not UTF-8"},
		{"[[\n[[]]]]", 2, "nested over 3 deep"},
		{strings.Repeat("[", 1<<20), 1, "nested too deep"},
	} {
		_, err := Parse("f", []byte(c.data), 3)
		if err == nil || err.Line != c.line || !strings.Contains(err.Cause, c.cause) {
			t.Errorf("%.40q: got %v, want %q on line %d", c.data, err, c.cause, c.line)
		}
	}
}
