package selfcall

import (
	"reflect"
	"strings"
	"testing"

	"kangentic/gitboard/home"
)

// The arguments are written out, because processes that a released build started use exactly these.
func TestArgumentsStayAsReleased(t *testing.T) {
	session := Session{Dir: "dir", Task: "task", ID: "id"}
	board := home.Clone{GitDir: "git"}.Board()
	for line, call := range map[string]Call{
		"internal supervise dir task id":      Supervise{session},
		"internal hook dir task id codex {}":  Hook{session, []string{"codex", "{}"}},
		"internal mcp dir task id":            Tools{session},
		"internal mcp":                        Tools{},
		"internal react git task turns":       React{board, "task", "turns"},
		"internal finish git task":            Finish{board, "task"},
		"internal advance git":                Advance{board},
		"internal script git task":            Script{board, "task"},
		"internal demo-agent --not-an-option": DemoAgent{"--not-an-option"},
	} {
		if got := strings.Join(call.Args(), " "); got != line {
			t.Errorf("%#v is written as %q, want %q", call, got, line)
		}
		parsed, err := Parse(strings.Fields(line))
		if err != nil || !reflect.DeepEqual(parsed, call) {
			t.Errorf("%q is parsed as %#v, %v", line, parsed, err)
		}
	}
}

func TestTooFewArgumentsAreRefused(t *testing.T) {
	for _, line := range []string{"", "internal", "internal supervise dir task", "internal advance", "internal other x", "list x"} {
		if call, err := Parse(strings.Fields(line)); err == nil {
			t.Errorf("%q is parsed as %#v", line, call)
		}
	}
}
