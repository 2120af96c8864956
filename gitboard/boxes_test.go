package gitboard

import "testing"

func TestCountingBoxes(t *testing.T) {
	for markdown, want := range map[string]string{
		"No list, only a[x] and [ ] in a line.":                               "",
		"- [x] one\n- [ ] two\n- plain":                                       "1/2",
		"Steps:\r\n* [X] one\r\n+ [ ] two\r\n\r\n1. [x] three\r\n2) [ ] four": "2/4",
		"\ufeff- [x] after a byte order mark":                                 "1/1",
		"- [ ] outer\n    - [x] nested\n\t- [x] by a tab":                     "2/3",
		"- [x] loose\n\n- [ ] list\n\n  with a second paragraph [x]":          "1/2",
		"> - [x] quoted":                                           "1/1",
		"- [] in a hurry\n- [x]no space\n- [ ]":                    "1/3",
		"- [x](https://example.com)\n- [y] no\n- `[x]` code":       "",
		"```md\n- [x] fenced\n```\n- [ ] real":                     "0/1",
		"````\n```\n- [x] still fenced\n````\n~~~\n- [x] unclosed": "",
		"- [ ] real\n  ```\n  - [x] fenced in an item\n  ```":      "0/1",
		"Example:\n\n    - [x] indented code":                      "",
		"<!--\n- [x] hidden\n-->\n- [ ] #1 shown\n<!-- AC:END -->": "0/1",
	} {
		if got := countBoxes(markdown).String(); got != want {
			t.Errorf("%q counts as %q, not %q", markdown, got, want)
		}
	}
}
