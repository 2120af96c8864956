package recovery_test

import (
	"slices"
	"testing"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/roomtest"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const review = `{"name": "Review", "kind": "agent", "onSuccess": "Done"}`

func wantOpenRun(t *testing.T, p *roomtest.Project, id schema.TaskID) {
	t.Helper()
	if card := p.Task(id); card.Stage != view.InRun {
		t.Fatalf("the card's stage is %q (%s), want its run open", card.Stage, card.BlockedReason)
	}
	if !p.IsPending(local.OpenRun, id) {
		t.Fatal("the clone has forgotten the run")
	}
}

func TestDeadRunIsBlockedAndALiveOneIsNot(t *testing.T) {
	p := roomtest.New(t, review)
	dead := p.Add("Dead", "Review")
	live := p.Add("Live", "Review")
	p.Sessions.Crash(dead)

	p.Person.Recovery.Recover(t.Context())

	p.WantBlocked(dead, "its run was interrupted: its supervisor died")
	if p.IsPending(local.OpenRun, dead) {
		t.Error("the blocked run is still pending")
	}
	events := p.Events(dead)
	if actor := events[len(events)-1].Actor; actor != schema.ActorAutomation {
		t.Errorf("the block is by %q, and would be theirs to undo", actor)
	}
	wantOpenRun(t, p, live)
}

func TestEarlierAgentDoesNotKeepARunAlive(t *testing.T) {
	p := roomtest.New(t, `{"name": "Work", "autoSpawn": true}`, review)
	id := p.Add("Task", "Work")
	// This is what a move leaves that is killed between its events and stopping the agent of Work.
	roomtest.Must(t, p.Person.Pending.Add(local.OpenRun, id))
	_, err := p.Person.Board.Update(t.Context(), func(d *gitboard.Draft) error {
		if err := engine.ToColumn(id, "Review").Draft(d); err != nil {
			return err
		}
		_, err := d.StartRun(id, false, false)
		return err
	})
	roomtest.Must(t, err)
	p.WantCard(id, "Review", roomtest.WithAgent)

	p.Person.Recovery.Recover(t.Context())

	p.WantBlocked(id, "the command that was starting its run ended first")
}

func TestRunThatIsBeingStartedIsLeftAlone(t *testing.T) {
	p := roomtest.New(t, review)
	p.Sessions.BeforeStart = func(spec session.Spec) error {
		p.Person.Recovery.Recover(t.Context())
		wantOpenRun(t, p, spec.Task)
		return nil
	}

	id := p.Add("Task", "Review")

	p.WantCard(id, "Review", roomtest.WithAgent)
}

func TestRunWithAQueuedTurnEndGetsItsVerdict(t *testing.T) {
	p := roomtest.New(t, review)
	id := p.Add("Task", "Review")
	queue := local.Reactions{Home: p.Person.Clone.Home, Task: id, Lane: local.TurnLane, Detach: p.Person.Detach}
	roomtest.Must(t, queue.Add(p.Sessions.EndTurn(id, "VERDICT: success")))
	p.Detached = nil // its handler dies with the supervisor
	p.Sessions.Crash(id)

	p.Person.Recovery.Recover(t.Context())

	wantOpenRun(t, p, id)
	handler := selfcall.React{Board: p.Person.Clone.Home, Task: id, Lane: string(local.TurnLane)}
	if !slices.Equal(p.Detached, []selfcall.Call{handler}) {
		t.Fatalf("it started %v, want %v", p.Detached, handler)
	}
	roomtest.Must(t, queue.Drain(func(event session.Happening) error {
		// The event has left the queue by now, and the run is still not dead.
		p.Person.Recovery.Recover(t.Context())
		return p.Automation.TurnEnd.React(t.Context(), event)
	}))
	p.WantCard(id, "Done", roomtest.WithoutAgent)
}

func TestTurnEndThatWasLeftInItsQueueIsHandledOnceTheBoardCanBeRead(t *testing.T) {
	p := roomtest.New(t, review)
	id := p.Add("Task", "Review")
	queue := local.Reactions{Home: p.Person.Clone.Home, Task: id, Lane: local.TurnLane, Detach: p.Person.Detach}
	roomtest.Must(t, queue.Add(p.Sessions.EndTurn(id, "VERDICT: success")))
	p.Detached = nil
	giveUp := func(local.Take) error { return roomtest.ErrStore }
	roomtest.WantError(t, queue.DrainWhenReady(giveUp), roomtest.ErrStore.Error())

	p.Store.FailFrom(1, roomtest.BeforeDraft)
	p.Person.Recovery.Recover(t.Context())
	if len(p.Detached) > 0 {
		t.Fatalf("it started %v while the board could not be read", p.Detached)
	}
	p.Store.Mend()
	p.Person.Recovery.Recover(t.Context())
	handler := selfcall.React{Board: p.Person.Clone.Home, Task: id, Lane: string(local.TurnLane)}
	if !slices.Equal(p.Detached, []selfcall.Call{handler}) {
		t.Fatalf("it started %v, want %v", p.Detached, handler)
	}

	roomtest.Must(t, queue.Drain(func(event session.Happening) error {
		return p.Automation.TurnEnd.React(t.Context(), event)
	}))
	p.WantCard(id, "Done", roomtest.WithoutAgent)
	p.Person.Recovery.Recover(t.Context())
	if p.IsPending(local.UnhandledTurn, id) {
		t.Error("the turn's end is still pending")
	}
}

func TestRecoveryThatFailsWarnsAndTriesAgain(t *testing.T) {
	p := roomtest.New(t, review)
	id := p.Add("Task", "Review")
	p.Sessions.Crash(id)

	p.Store.FailAt(1, roomtest.BeforeWrite)
	p.Person.Recovery.Recover(t.Context())
	p.WantNotice("warning: " + roomtest.ErrStore.Error())
	wantOpenRun(t, p, id)

	p.Person.Recovery.Recover(t.Context())
	p.WantBlocked(id, "its run was interrupted")
}

func TestProjectRecoversAndLoadDoesNot(t *testing.T) {
	p := roomtest.New(t, review)
	// Its session is only in memory, so to a project that is opened afresh the run never got one.
	id := p.Add("Task", "Review")

	loaded, err := open.Load(t.Context(), p.Options())
	roomtest.Must(t, err)
	loaded.Close()
	wantOpenRun(t, p, id)

	opened, err := open.Project(t.Context(), p.Options())
	roomtest.Must(t, err)
	opened.Close()
	p.WantBlocked(id, "the command that was starting its run ended first")
}
