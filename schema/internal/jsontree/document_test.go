package jsontree

import (
	"testing"
)

func TestDocumentKeepsItsStyle(t *testing.T) {
	entry := func() *Node { return From(map[string][]int{"n": {1, 2}}) }
	appendEntry := func(root *Node) { root.Get("a").Items = append(root.Get("a").Items, entry()) }
	putB := func(root *Node) { root.Put("b", entry(), []string{"a", "b", "c"}) }
	for _, c := range []struct {
		name, before string
		change       func(*Node)
		want         string
	}{
		{"minified", `{"a":[{"x":1}]}`, appendEntry, `{"a":[{"x":1},{"n":[1,2]}]}`},
		{"one line", `{ "a": [{ "x": 1 }] }`, appendEntry, `{ "a": [{ "x": 1 }, { "n": [1, 2] }] }`},
		{
			"a line for each object", "{\n    \"a\": [\n        {\"x\": 1}\n    ]\n}\n", appendEntry,
			"{\n    \"a\": [\n        {\"x\": 1},\n        {\"n\": [1, 2]}\n    ]\n}\n",
		},
		{
			"tabs, CRLF and a BOM", "\ufeff{\r\n\t\"a\": [ ]\r\n}", appendEntry,
			"\ufeff{\r\n\t\"a\": [\r\n\t\t{\r\n\t\t\t\"n\": [\r\n\t\t\t\t1,\r\n\t\t\t\t2\r\n\t\t\t]\r\n\t\t}\r\n\t]\r\n}",
		},
		{"commas first", "{ \"a\": [ 1\n       , 2\n       ] }", func(root *Node) { root.Get("a").Remove(root.Get("a").Items[0]) }, "{ \"a\": [ 2\n       ] }"},
		{"a key in its order", `{"a": 1, "z": 1.50, "c": "\u00e9"}`, putB, `{"a": 1, "b": {"n": [1, 2]}, "z": 1.50, "c": "\u00e9"}`},
		{"a key before all", `{ "c": 1 }`, putB, `{ "b": { "n": [1, 2] }, "c": 1 }`},
		{"the last of a repeated key", `{"b": 1, "\u0062" : 2}`, putB, `{"b": 1, "\u0062" : {"n": [1, 2]}}`},
		{"an equal value", `{"a": "\u00e9"}`, func(root *Node) { root.Put("a", From("é"), nil) }, `{"a": "\u00e9"}`},
		{"the last key", "{\n  \"a\": 1,\n\n  \"b\": 2\n}", func(root *Node) { root.Delete("b") }, "{\n  \"a\": 1\n}"},
		{"the only item", "{\"a\": [\n  1\n]}", func(root *Node) { root.Get("a").Items = nil }, `{"a": []}`},
		{"a script", `{"a": 1}`, func(root *Node) { root.Set("a", From("a && <b>\n")) }, `{"a": "a && <b>\n"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, err := Parse("", []byte(c.before), 8)
			if err != nil {
				t.Fatal(err)
			}
			document := NewDocument([]byte(c.before), root)
			if got := string(document.Bytes()); got != c.before {
				t.Errorf("unchanged, it became %q", got)
			}
			c.change(root)
			if string(document.Bytes()) != c.want {
				t.Errorf("\n got %q\nwant %q", document.Bytes(), c.want)
			}
		})
	}
}
