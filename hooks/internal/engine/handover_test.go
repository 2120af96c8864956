package engine_test

import (
	"slices"
	"testing"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/hooks/internal/roomtest"
	"kangentic/hooks/internal/task"
	"kangentic/schema"
)

func moveOwnCard(t *testing.T, p *roomtest.Project, id schema.TaskID, column string) {
	t.Helper()
	_, err := p.AgentOf(id).Tasks.Move(t.Context(), task.Move{Task: string(id), Column: column})
	roomtest.Must(t, err)
}

func TestAgentThatMovesItsOwnCardIsStoppedByAnotherProcess(t *testing.T) {
	p := roomtest.New(t, work)
	id := p.Add("Task", "Work")

	moveOwnCard(t, p, id, "Done")

	p.WantCard(id, "Done", roomtest.WithAgent)
	p.WantNotice("Finish your reply now.")
	if want := []selfcall.Call{selfcall.Finish{Board: p.Person.Clone.Home, Task: id}}; !slices.Equal(p.Detached, want) {
		t.Fatalf("it started %v, want %v", p.Detached, want)
	}

	p.Sessions.EndTurn(id, "Moved.")
	roomtest.Must(t, p.Automation.Engine.FinishHandover(t.Context(), id))

	p.WantCard(id, "Done", roomtest.WithoutAgent)
	if worktree := p.Task(id).Worktree; worktree != "" {
		t.Errorf("the worktree %s is still there", worktree)
	}
	if len(p.Sessions.Waited) > 0 {
		t.Errorf("it waited %v for a turn that had ended", p.Sessions.Waited)
	}
}

func TestHandoverThatCannotReadTheBoardIsFinishedLater(t *testing.T) {
	p := roomtest.New(t, work)
	id := p.Add("Task", "Work")
	moveOwnCard(t, p, id, "Done")
	p.Sessions.EndTurn(id, "Moved.")
	p.Detached = nil

	p.Store.FailFrom(1, roomtest.BeforeDraft)
	roomtest.WantError(t, p.Automation.Engine.FinishHandover(t.Context(), id), roomtest.ErrStore.Error())
	p.Store.Mend()

	p.Person.Recovery.Recover(t.Context())
	if want := []selfcall.Call{selfcall.Finish{Board: p.Person.Clone.Home, Task: id}}; !slices.Equal(p.Detached, want) {
		t.Fatalf("it started %v, want %v", p.Detached, want)
	}
	roomtest.Must(t, p.Automation.Engine.FinishHandover(t.Context(), id))
	p.WantCard(id, "Done", roomtest.WithoutAgent)
}

func TestHandoverWaitsForWhatIsLeftOfTheGrace(t *testing.T) {
	tests := []struct {
		name          string
		idle          bool
		elapsed, want time.Duration
	}{
		{name: "in a turn", want: 20 * time.Second},
		{name: "in a turn, later", elapsed: 15 * time.Second, want: 5 * time.Second},
		{name: "in a turn, too late", elapsed: time.Minute, want: 0},
		{name: "idle since before the move", idle: true, want: 2 * time.Second},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := roomtest.New(t, work, parked)
			id := p.Add("Task", "Work")
			if test.idle {
				p.Sessions.EndTurn(id, "")
			}
			moveOwnCard(t, p, id, "Parked")
			p.Clock.Advance(test.elapsed)

			roomtest.Must(t, p.Automation.Engine.FinishHandover(t.Context(), id))

			p.WantCard(id, "Parked", roomtest.WithoutAgent)
			if len(p.Sessions.Waited) != 1 {
				t.Fatalf("it waited %v, want once", p.Sessions.Waited)
			}
			// A context's deadline is in real time, a moment of which passes before it is read.
			if waited := p.Sessions.Waited[0]; waited > test.want || waited <= test.want-2*time.Second {
				t.Errorf("it waited %v, want %v", waited, test.want)
			}
		})
	}
}

func TestHandoverIntoARunOpensTheRunOnce(t *testing.T) {
	p := roomtest.New(t, work, review)
	id := p.Add("Task", "Work")
	moveOwnCard(t, p, id, "Review")
	if run := p.Sessions.Of(id).Run; run != "" {
		t.Fatalf("the run %s began while the agent was still at work", run)
	}

	for range 2 {
		roomtest.Must(t, p.Automation.Engine.FinishHandover(t.Context(), id))
	}

	p.WantCard(id, "Review", roomtest.WithAgent)
	runs := slices.DeleteFunc(p.Events(id), func(e schema.Event) bool { return e.Kind != schema.RunStarted })
	if len(runs) != 1 || runs[0].ID != p.Sessions.Of(id).Run {
		t.Errorf("the board has the runs %+v, and the agent is in %q", runs, p.Sessions.Of(id).Run)
	}
}

func TestLaterMoveReplacesAHandover(t *testing.T) {
	p := roomtest.New(t, work, parked)
	id := p.Add("Task", "Work")
	moveOwnCard(t, p, id, "Parked")
	roomtest.Must(t, p.Move(id, "Work"))

	roomtest.Must(t, p.Automation.Engine.FinishHandover(t.Context(), id))

	p.WantCard(id, "Work", roomtest.WithAgent)
	if len(p.Sessions.Stopped) > 0 {
		t.Error("the agent was stopped for a move that no longer stands")
	}
}
