package turnend_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/roomtest"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const (
	success = "All is well.\nVERDICT: success"
	failure = "The tests fail.\nVERDICT: failure"
)

// pipeline goes from Build to Check to Ship. A failure in Check goes back, and one in Build leads nowhere.
func pipeline(t *testing.T) *roomtest.Project {
	return roomtest.New(t,
		`{"name": "Build", "kind": "agent", "onSuccess": "Check"}`,
		`{"name": "Check", "kind": "agent", "onSuccess": "Ship", "onFailure": "Build"}`,
		`{"name": "Ship", "autoSpawn": false}`)
}

func TestVerdictMovesTheCard(t *testing.T) {
	tests := []struct {
		name, reply, column string
		agent               roomtest.Presence
		// told is what the next agent must hear.
		told string
	}{
		{name: "success", reply: success, column: "Ship", agent: roomtest.WithoutAgent},
		{name: "failure", reply: failure, column: "Build", agent: roomtest.WithAgent, told: "The tests fail."},
		{name: "none", reply: "Hm.", column: "Build", agent: roomtest.WithAgent, told: "ended with no verdict"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := pipeline(t)
			id := p.Add("Task", "Check")

			p.Reply(id, test.reply)

			p.WantCard(id, test.column, test.agent)
			if p.IsPending(local.PendingMove, id) {
				t.Error("the move is still pending")
			}
			last := p.Sessions.Started[len(p.Sessions.Started)-1]
			if heard := fmt.Sprint(last.Prompt, last.Messages); !strings.Contains(heard, test.told) {
				t.Errorf("the next agent heard %q, want %q", heard, test.told)
			}
		})
	}
}

func TestVerdictThatLeadsNowhereBlocksTheCard(t *testing.T) {
	p := pipeline(t)
	id := p.Add("Task", "Build")

	p.Reply(id, "Cannot read "+p.Task(id).Worktree+"/main.go\nVERDICT: failure")

	p.WantBlocked(id, "the verdict is failure, and Build has no onFailure column (Cannot read ./main.go")
}

func TestFourthFailureBlocksTheCard(t *testing.T) {
	p := pipeline(t)
	id := p.Add("Task", "Check")
	for range 3 {
		p.Reply(id, failure)
		p.WantCard(id, "Build", roomtest.WithAgent)
		p.Reply(id, success)
	}

	p.Reply(id, failure)

	p.WantBlocked(id, "it has failed 4 times with no person taking part")
	if column := p.Task(id).Column; column != "Check" {
		t.Errorf("the card is in %s", column)
	}
}

func TestDecidedMoveIsNotTakenBackIfItsRunCannotStart(t *testing.T) {
	p := pipeline(t)
	id := p.Add("Task", "Build")
	p.Sessions.Refuse(errors.New("no terminal is free"))

	p.Reply(id, success)

	p.WantCard(id, "Check", roomtest.WithoutAgent)
	p.WantBlocked(id, "its run could not start: no terminal is free")
}

func TestVerdictOfAnEarlierRunIsIgnored(t *testing.T) {
	p := pipeline(t)
	id := p.Add("Task", "Build")
	late := p.Sessions.EndTurn(id, success)
	roomtest.Must(t, p.Move(id, "Check"))

	roomtest.Must(t, p.Automation.TurnEnd.React(t.Context(), late))

	p.WantCard(id, "Check", roomtest.WithAgent)
}

func TestCrashBetweenTheVerdictAndTheMoveLosesNeither(t *testing.T) {
	p := pipeline(t)
	crashesBetween := 0
	for call, how := range p.Store.EachFailure() {
		id := p.Add(fmt.Sprintf("Crash at call %d, %s", call, how), "Build")
		firstRun := p.Sessions.Of(id).Run
		p.Store.FailFrom(call, how)
		err := p.Automation.TurnEnd.React(t.Context(), p.Sessions.EndTurn(id, success))
		p.Store.Mend()
		if !p.Store.HasFailed() {
			roomtest.Must(t, err)
		}
		if !hasVerdict(p.Events(id)) {
			p.WantNotification(id, roomtest.ErrStore.Error())
			continue
		}
		if p.Task(id).Column == "Build" {
			crashesBetween++
		}

		p.Automation.Recovery.Recover(t.Context())
		p.Advance()

		// A crash right after the move leaves a run with no session, which must not pass for a live one.
		want := view.InRun
		if p.Sessions.Of(id).Run == firstRun {
			want = view.IsBlocked
		}
		if card := p.Task(id); card.Column != "Check" || card.Stage != want {
			t.Errorf("%s: the card is in %s with the stage %q, want %q", card.Title, card.Column, card.Stage, want)
		}
	}
	if crashesBetween == 0 {
		t.Error("no crash came between the verdict and the move")
	}
}

func hasVerdict(events []schema.Event) bool {
	return slices.ContainsFunc(events, func(e schema.Event) bool { return e.Kind == schema.RunFinished })
}

func TestTurnThatBeganInAnEarlierColumnRunsNoRows(t *testing.T) {
	p := roomtest.New(t,
		`{"name": "Plan"}`,
		`{"name": "Work", "automations": {"onTurnEnd": [{"name": "On", "type": "move_to_column"}]}}`,
		`{"name": "Ship", "autoSpawn": false}`)
	id := p.Add("Task", "Plan")
	earlier := p.Sessions.EndTurn(id, "Planned.")
	roomtest.Must(t, p.Move(id, "Work"))

	roomtest.Must(t, p.Automation.TurnEnd.React(t.Context(), earlier))
	p.WantCard(id, "Work", roomtest.WithAgent)

	p.Reply(id, "Worked.")
	p.WantCard(id, "Ship", roomtest.WithoutAgent)
}
