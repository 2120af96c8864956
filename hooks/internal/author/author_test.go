package author_test

import (
	"slices"
	"strings"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/roomtest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func board(t *testing.T) *roomtest.Project {
	return roomtest.New(t,
		`{"name": "Planning", "permissionMode": "plan"}`,
		`{"name": "Executing", "sessionSpawnStrategy": "always_spawn_new",
		  "automations": {"onEnter": [{"name": "Go", "type": "send_message", "message": "Begin."}]}}`,
		`{"name": "Review", "permissionMode": "plan", "sessionTarget": "isolated"}`,
		`{"name": "Testing", "autoSpawn": false}`)
}

func TestTheTextGoesToTheAuthorAlone(t *testing.T) {
	tests := map[string]struct {
		route     []string
		movedFrom string
	}{
		"running":     {},
		"in review":   {route: []string{"Review"}, movedFrom: "Review"},
		"past review": {route: []string{"Review", "Testing"}, movedFrom: "Testing"},
		"replanning":  {route: []string{"Planning"}, movedFrom: "Planning"},
		"done":        {route: []string{"Testing", "Done"}, movedFrom: "Done"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := board(t)
			id := p.Add("Task", "Executing")
			author := p.Sessions.Of(id).ID
			for _, column := range test.route {
				roomtest.Must(t, p.Move(id, column))
			}
			clear(p.Sessions.Told)

			told, err := p.Person.Author.Tell(t.Context(), id, "Mend it.")

			roomtest.Must(t, err)
			p.WantCard(id, "Executing", roomtest.WithAgent)
			if told.Session != author || told.MovedFrom != test.movedFrom {
				t.Errorf("got %+v, want session %s and a move from %q", told, author, test.movedFrom)
			}
			if got := p.Sessions.Told[id]; !slices.Equal(got, []string{"Mend it."}) {
				t.Errorf("the agent was told %q", got)
			}
		})
	}
}

func TestANewAgentGetsTheTextWithItsTask(t *testing.T) {
	p := board(t)
	id := p.Add("Task", "Review")

	_, err := p.Person.Author.Tell(t.Context(), id, "Mend it.")

	roomtest.Must(t, err)
	p.WantCard(id, "Executing", roomtest.WithAgent)
	started := p.Sessions.Started[len(p.Sessions.Started)-1]
	if started.Resume != "" || !strings.HasSuffix(started.Prompt, "Mend it.") || len(started.Messages) > 0 {
		t.Errorf("it started with %+v", started)
	}
}

func TestOnlyAPersonEndsAPause(t *testing.T) {
	p := board(t)
	id := p.Add("Task", "Executing")
	_, err := p.Person.Agent.Pause(t.Context(), string(id))
	roomtest.Must(t, err)

	_, err = p.Automation.Author.Tell(t.Context(), id, "Mend it.")
	roomtest.WantError(t, err, "has paused the agent")

	_, err = p.Person.Author.Tell(t.Context(), id, "Mend it.")
	roomtest.Must(t, err)
	p.WantCard(id, "Executing", roomtest.WithAgent)
}

func TestABoardWithNoWorkingColumnSaysSo(t *testing.T) {
	p := roomtest.New(t, `{"name": "Testing", "autoSpawn": false}`)
	id := p.Add("Task", "Testing")

	_, err := p.Person.Author.Tell(t.Context(), id, "Mend it.")

	roomtest.WantError(t, err, "has no agent to tell")
}
