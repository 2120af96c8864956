package review

import (
	"fmt"
	"strings"
	"testing"
)

func TestInlineLeavesOnlyPlainWordsOutsideCode(t *testing.T) {
	for sentence, want := range map[string]string{
		`moved from "To Do" to "@team #1 <b>", twice`: "moved from `To Do` to `@team #1 <b>`, twice",
		`in @team *x* GH-1 www.a.example :+1: (ok).`:  "in `@team` `*x*` `GH-1` `www.a.example` `:+1:` (ok).",
		"a \"`x` @y\" b":        "a `` `x` @y `` b",
		`"open @x`:              "`\"open` `@x`",
		`"a"@x "" "say \"hi\""`: "`\"a\"@x` `\"\"` `say \"hi\"`",
		"one\n# two\x1b[31m":    "one `#` `two␛[31m`",
		"`````":                 "`` \\x60\\x60\\x60\\x60` ``",
	} {
		if got := inline(sentence); got != want {
			t.Errorf("inline(%q) = %s, want %s", sentence, got, want)
		}
	}
}

func TestAScriptCannotCloseItsFence(t *testing.T) {
	got, want := fenced("a\n```\r@x\n"), "\n  ````text\n  a\n  ```␍@x\n  ````\n\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	ticks := strings.Repeat("`", 300)
	got, want = fenced(ticks), "\n  ```text\n      "+ticks+"\n  ```\n\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHugeChangeFitsAComment(t *testing.T) {
	report := Report{Concerns: []Concern{
		{ConcernScript, "first script", strings.Repeat("padding\n", 20_000)},
		{ConcernScript, "second script", "rm -rf build"},
	}}
	for i := range 5000 {
		report.Layout = append(report.Layout, strings.Repeat("@ ", i))
		report.Tasks = append(report.Tasks, TaskChange{"k3f9x2ab", fmt.Sprint("Task ", i), []Effect{{Added, "added"}}})
	}
	comment := report.Markdown()
	if len(comment) > commentBytes {
		t.Errorf("the comment has %d bytes", len(comment))
	}
	for _, want := range []string{"first script\n\n  Too long", "rm -rf build", "5000 tasks: 5000 added", "`Task 0`", "more, which `kangentic diff` lists"} {
		if !strings.Contains(comment, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
}
