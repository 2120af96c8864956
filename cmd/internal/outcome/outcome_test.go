package outcome

import (
	"testing"

	"kangentic/hooks"
	"kangentic/schema"
)

func TestOf(t *testing.T) {
	task := hooks.Task{Column: "Review"}
	heading := hooks.Task{Column: "Review", HeadingFor: "Done"}
	queued := hooks.Task{Column: "Review", Session: &hooks.Session{State: schema.SessionQueued}}
	fresh := &hooks.Launch{}
	resume := &hooks.Launch{Resume: "conversation"}
	for name, test := range map[string]struct {
		moved hooks.Moved
		want  Outcome
	}{
		"a new task":               {hooks.Moved{Task: task}, Outcome{Added, ""}},
		"a move":                   {hooks.Moved{Task: task, From: "To Do"}, Outcome{Moved, ""}},
		"a move that goes further": {hooks.Moved{Task: heading, From: "To Do"}, Outcome{Moved, ""}},
		"a move with an agent":     {hooks.Moved{Task: task, From: "To Do", Started: fresh}, Outcome{Moved, Started}},
		"no room":                  {hooks.Moved{Task: heading, From: "Review"}, Outcome{WaitsToMove, ""}},
		"nothing to do":            {hooks.Moved{Task: queued, From: "Review"}, Outcome{AlreadyThere, ""}},
		"a resume":                 {hooks.Moved{Task: task, From: "Review", Started: resume}, Outcome{"", Resumed}},
		"a resume that is queued":  {hooks.Moved{Task: queued, From: "Review", Started: resume}, Outcome{"", Queued}},
	} {
		if got := Of(test.moved); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
