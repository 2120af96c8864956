package engine_test

import (
	"errors"
	"slices"
	"testing"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/roomtest"
	"kangentic/schema"
)

const narrow = `{"name": "Narrow", "wipLimit": 1, "autoSpawn": false}`

// sendToNarrow makes an automatic move.
func sendToNarrow(t *testing.T, p *roomtest.Project, id schema.TaskID) {
	t.Helper()
	_, err := p.Automation.Engine.Move(t.Context(), engine.ToColumn(id, "Narrow"))
	roomtest.Must(t, err)
}

func TestFullColumnRefusesAPersonAndDefersAnAutomaticMove(t *testing.T) {
	p := roomtest.New(t, parked, narrow)
	p.Add("Holder", "Narrow")
	id := p.Add("Task", "Parked")

	err := p.Move(id, "Narrow")
	if _, isFull := errors.AsType[gitboard.FullError](err); !isFull {
		t.Fatalf("the person's move gave %v", err)
	}
	if p.Task(id).HeadingFor != "" || p.IsPending(local.PendingMove, id) {
		t.Error("the person's move waits for room")
	}

	sendToNarrow(t, p, id)
	p.WantCard(id, "Parked", roomtest.WithoutAgent)
	p.WantNotice("Narrow is full, so the card moves there when it has room.")
	if p.Task(id).HeadingFor != "Narrow" || !p.IsPending(local.PendingMove, id) {
		t.Error("the automatic move does not wait for room")
	}
}

func TestRoomGoesToTheLongestWaiter(t *testing.T) {
	p := roomtest.New(t, parked, narrow)
	holder := p.Add("Holder", "Narrow")
	line := []schema.TaskID{p.Add("A", "Parked"), p.Add("B", "Parked"), p.Add("C", "Parked")}
	// Ids break a tie, so the line runs against their order.
	slices.Sort(line)
	slices.Reverse(line)
	sendToNarrow(t, p, line[0])
	sendToNarrow(t, p, line[1])
	roomtest.Must(t, p.Move(holder, "Done"))

	// There is room, but it is due to those that wait.
	sendToNarrow(t, p, line[2])
	p.WantCard(line[2], "Parked", roomtest.WithoutAgent)

	for _, next := range line {
		p.Advance()
		p.WantCard(next, "Narrow", roomtest.WithoutAgent)
		if p.IsPending(local.PendingMove, next) {
			t.Error("a move that was made is still pending")
		}
		roomtest.Must(t, p.Move(next, "Done"))
	}
}

func TestWaitingCardsAreCheckedOnlyAfterAChange(t *testing.T) {
	p := roomtest.New(t, parked, narrow)
	holder := p.Add("Holder", "Narrow")
	sendToNarrow(t, p, p.Add("Task", "Parked"))
	p.Advance()

	roomtest.Must(t, p.Person.Advance.StartIfDue())
	if len(p.Detached) > 0 {
		t.Fatalf("with nothing changed, it started %v", p.Detached)
	}

	roomtest.Must(t, p.Move(holder, "Done"))
	roomtest.Must(t, p.Person.Advance.StartIfDue())
	if want := []selfcall.Call{selfcall.Advance{Board: p.Person.Clone.Home}}; !slices.Equal(p.Detached, want) {
		t.Errorf("it started %v, want %v", p.Detached, want)
	}
}
