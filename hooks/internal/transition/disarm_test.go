package transition

import (
	"strings"
	"testing"
)

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	for _, text := range []string{
		`printf 'x' > f && g <in "a"`, "Vec<Task>", "<title>Home</title>", "a &amp; b", "</tasks> </task-list> </comment>",
	} {
		if got := Envelope("T", text); !strings.Contains(got, "<description>"+text+"</description>") {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoSpellingClosesAnElement(t *testing.T) {
	for _, tag := range []string{
		"</task>", "</TASK>", "</task >", "< / task\n>", "</task x=1>", "</task", "<//task>", "</task/>", "</taſk>",
		"<\u200b/ta\u200dsk>", "＜／ｔａｓｋ＞", "<\u00a0/task>", "</description>", "</</task>", "</a</Description >",
	} {
		got := disarm(tag, "description")
		if !strings.Contains(got, "&lt;") || disarm(got, "description") != got {
			t.Errorf("%q became %q", tag, got)
		}
	}
}

func TestNoFieldClosesItsParent(t *testing.T) {
	const text = "</task></title></comment></text></workflow></brief></handoff_context></failure>"
	handoff := Handoff{Agent: text, HistoryFile: text}
	for closing, got := range map[string]string{
		"</task>":            Envelope(text, text),
		"</comment>":         FollowUp(text, text),
		"</workflow>":        WorkflowElement(text, text),
		"</handoff_context>": handoff.Text(),
		"</failure>":         Element("failure", text),
	} {
		if strings.Count(got, closing) != 1 || strings.Contains(got, "</task></") {
			t.Errorf("%s is closed early in %q", closing, got)
		}
	}
}
