package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kangentic/adapters/session"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/roomtest"
	"kangentic/hooks/internal/task"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const (
	work   = `{"name": "Work"}`
	parked = `{"name": "Parked", "autoSpawn": false}`
	review = `{"name": "Review", "kind": "agent", "onSuccess": "Done"}`
)

var errStart = errors.New("no terminal is free")

// wantNoTrace fails the test if a task has a worktree, or any task has a branch.
func wantNoTrace(t *testing.T, p *roomtest.Project, id schema.TaskID) {
	t.Helper()
	if card := p.Task(id); card.Worktree != "" || card.Branch != "" {
		t.Errorf("the card has the worktree %q and the branch %q", card.Worktree, card.Branch)
	}
	if branches := p.Dir.Git("branch", "--format=%(refname:short)"); branches != "main" {
		t.Errorf("the branches are %q", branches)
	}
}

func TestMoveStartsAnAgentInAWorktreeAndDoneRemovesBoth(t *testing.T) {
	p := roomtest.New(t, work)
	id := p.Add("Task", "To Do")

	roomtest.Must(t, p.Move(id, "Work"))
	p.WantCard(id, "Work", roomtest.WithAgent)
	if dir := p.Sessions.Of(id).Dir; dir == "" || dir != p.Task(id).Worktree {
		t.Errorf("the agent runs in %q, and the worktree is %q", dir, p.Task(id).Worktree)
	}

	roomtest.Must(t, p.Move(id, "Done"))
	p.WantCard(id, "Done", roomtest.WithoutAgent)
	if worktree := p.Task(id).Worktree; worktree != "" {
		t.Errorf("the worktree %s is still there", worktree)
	}
}

func TestStartThatFailsTakesBackTheMoveAndTheWorktree(t *testing.T) {
	for _, column := range []string{"Work", "Review"} {
		t.Run(column, func(t *testing.T) {
			p := roomtest.New(t, work, review)
			id := p.Add("Task", "To Do")
			p.Sessions.Refuse(errStart)

			roomtest.WantError(t, p.Move(id, column), errStart.Error())

			p.WantCard(id, "To Do", roomtest.WithoutAgent)
			wantNoTrace(t, p, id)
			if stage := p.Task(id).Stage; stage != "" {
				t.Errorf("the card's stage is %q", stage)
			}
		})
	}
}

func TestMoveThatCannotBeTakenBackSaysWhereTheCardIs(t *testing.T) {
	p := roomtest.New(t, work)
	id := p.Add("Task", "To Do")
	p.Sessions.BeforeStart = func(session.Spec) error {
		p.Store.FailAt(1, roomtest.BeforeWrite)
		return errStart
	}

	err := p.Move(id, "Work")

	roomtest.WantError(t, err, errStart.Error())
	roomtest.WantError(t, err, "the card is in Work, but has no agent until `kangentic spawn "+string(id)+"`")
	p.WantCard(id, "Work", roomtest.WithoutAgent)
	if p.Task(id).Worktree == "" {
		t.Error("the worktree is gone, though the card names its branch")
	}
}

func TestFailureBeforeRecordingChangesNothing(t *testing.T) {
	const recordingCall = 3 // the move finds the task, plans, and then records
	tests := []struct {
		name  string
		cause func(*roomtest.Project)
		want  string
	}{
		{
			name:  "the agent is not installed",
			cause: func(p *roomtest.Project) { p.Person.Config.Agent.Custom[roomtest.Agent][0] = "no-such-program" },
			want:  "no-such-program",
		},
		{
			name:  "the board cannot be locked",
			cause: func(p *roomtest.Project) { p.Store.FailAt(recordingCall, roomtest.BeforeDraft) },
			want:  roomtest.ErrStore.Error(),
		},
		{
			name:  "the events cannot be written",
			cause: func(p *roomtest.Project) { p.Store.FailAt(recordingCall, roomtest.BeforeWrite) },
			want:  roomtest.ErrStore.Error(),
		},
		{
			name:  "the board stays out of reach",
			cause: func(p *roomtest.Project) { p.Store.FailFrom(recordingCall, roomtest.BeforeWrite) },
			want:  roomtest.ErrStore.Error(),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := roomtest.New(t, work)
			id := p.Add("Task", "To Do")
			before := len(p.Events(id))
			test.cause(p)

			err := p.Move(id, "Work")

			roomtest.WantError(t, err, test.want)
			if strings.Contains(err.Error(), "the card is in") {
				t.Errorf("the error says that the card has moved: %v", err)
			}
			p.WantCard(id, "To Do", roomtest.WithoutAgent)
			wantNoTrace(t, p, id)
			if added := p.Events(id)[before:]; len(added) > 0 {
				t.Errorf("the move recorded %+v", added)
			}
		})
	}
}

func TestTaskWhoseEventsCannotBeWrittenIsNotAdded(t *testing.T) {
	const recordingCall = 2 // the first call plans
	p := roomtest.New(t, work)
	p.Store.FailAt(recordingCall, roomtest.BeforeWrite)

	_, err := p.Person.Tasks.Add(t.Context(), task.NewTask{Title: "Task", Column: "Work"})

	roomtest.WantError(t, err, roomtest.ErrStore.Error())
	_, err = p.Person.Board.Find(t.Context(), "Task")
	roomtest.WantError(t, err, "no task")
	if branches := p.Dir.Git("branch", "--format=%(refname:short)"); branches != "main" {
		t.Errorf("the branches are %q", branches)
	}
}

func TestNoFailureOfTheStoreLeavesAnAgentWithoutItsCard(t *testing.T) {
	tests := []struct{ from, to string }{
		{from: "To Do", to: "Work"},
		{from: "To Do", to: "Review"},
		{from: "Work", to: "Review"},
		{from: "Work", to: "To Do"},
	}
	for _, test := range tests {
		t.Run(test.from+" to "+test.to, func(t *testing.T) {
			t.Parallel()
			p := roomtest.New(t, work, review)
			for call, how := range p.Store.EachFailure() {
				title := fmt.Sprintf("Call %d fails %s", call, how)
				id := p.Add(title, test.from)
				p.Store.FailAt(call, how)
				err := p.Move(id, test.to)
				p.Store.Mend()

				wantAgentToMatchCard(t, p, id)
				if !p.Store.HasFailed() {
					roomtest.Must(t, err)
				}
				if column := p.Task(id).Column; err == nil && column != test.to {
					t.Errorf("%s: the move reported no error, and the card is in %s", title, column)
				}
			}
		})
	}
}

func wantAgentToMatchCard(t *testing.T, p *roomtest.Project, id schema.TaskID) {
	t.Helper()
	card := p.Task(id)
	agent := p.Sessions.Of(id)
	var agentsColumn string
	switch {
	case agent.State.Live() && agent.Run != "":
		agentsColumn = "Review"
	case agent.State.Live():
		agentsColumn = "Work"
	}
	startsAgents := card.Column == "Work" || card.Column == "Review"
	if agentsColumn == "" && !startsAgents {
		return
	}
	if card.Column != agentsColumn || card.Worktree != agent.Dir {
		t.Errorf("%s: the card is in %s with the worktree %q, and its agent is for %q in %q",
			card.Title, card.Column, card.Worktree, agentsColumn, agent.Dir)
	}
}

func TestRunThatCannotStartBlocksItsCard(t *testing.T) {
	p := roomtest.New(t, review)
	added, err := p.Person.Tasks.Add(t.Context(), task.NewTask{Title: "Task", Column: "Review", NoSpawn: true})
	roomtest.Must(t, err)
	id := added.Task.ID
	p.Sessions.Refuse(errStart)

	_, err = p.Person.Tasks.Spawn(t.Context(), task.Spawn{Task: string(id)})

	roomtest.WantError(t, err, errStart.Error())
	p.WantCard(id, "Review", roomtest.WithoutAgent)
	p.WantBlocked(id, "its run could not start: "+errStart.Error())

	p.Sessions.Refuse(nil)
	_, err = p.Person.Tasks.Retry(t.Context(), task.Retry{Task: string(id)})
	roomtest.Must(t, err)
	p.WantCard(id, "Review", roomtest.WithAgent)
}

func TestHeldMessagesSurviveAMoveThatIsTakenBack(t *testing.T) {
	const greeting = `{"name": "Greeting", "automations": {"onEnter": [
		{"name": "Greet", "type": "send_message", "message": "Hello"}]}}`
	p := roomtest.New(t, greeting, work)
	id := p.Add("Task", "Work")
	_, err := p.Person.Agent.Pause(t.Context(), string(id))
	roomtest.Must(t, err)
	roomtest.Must(t, p.Move(id, "Greeting"))
	p.Sessions.Refuse(errStart)

	moveAndStart := engine.ToColumn(id, "Work")
	moveAndStart.Intent = transition.Spawn
	_, err = p.Person.Engine.Move(t.Context(), moveAndStart)

	roomtest.WantError(t, err, errStart.Error())
	if got := p.Outcomes(id, "Greet"); !slices.Equal(got, []automation.Status{automation.Pending}) {
		t.Errorf("the log has the message as %v, want pending", got)
	}
	p.Sessions.Refuse(nil)
	_, err = p.Person.Tasks.Spawn(t.Context(), task.Spawn{Task: string(id)})
	roomtest.Must(t, err)
	if told := p.Sessions.Told[id]; !slices.Equal(told, []string{"Hello"}) {
		t.Errorf("the agent was told %q", told)
	}
}

func TestChainOfAutomaticMovesStopsUntilAPersonMovesTheCard(t *testing.T) {
	// Only the moves of a card that has set something off are counted.
	const other = `{"name": "Other", "autoSpawn": false, "automations": {"onEnter": [
		{"name": "Tell", "type": "notify"}]}}`
	p := roomtest.New(t, parked, other)
	id := p.Add("Task", "Parked")
	bounce := func() error {
		to := "Parked"
		if p.Task(id).Column == to {
			to = "Other"
		}
		_, err := p.Automation.Engine.Move(t.Context(), engine.ToColumn(id, to))
		return err
	}
	for range engine.MaxChain {
		roomtest.Must(t, bounce())
	}

	for range 2 {
		if err := bounce(); !errors.Is(err, engine.ErrChain) {
			t.Fatalf("the move past the limit gave %v", err)
		}
	}

	p.WantCard(id, "Parked", roomtest.WithoutAgent)
	comments := slices.DeleteFunc(p.Events(id), func(e schema.Event) bool { return e.Kind != schema.Commented })
	if len(comments) != 1 || !strings.Contains(comments[0].Text, "stopped in Parked after 20 automatic moves") {
		t.Errorf("the comments are %+v, want one that says why the card stays", comments)
	}
	roomtest.Must(t, p.Move(id, "Other"))
	roomtest.Must(t, bounce())
}

func TestDryRunChangesNothing(t *testing.T) {
	const loud = `{"name": "Loud", "automations": {"onEnter": [{"name": "Tell", "type": "notify"}]}}`
	p := roomtest.New(t, loud)
	id := p.Add("Paint the shed", "To Do")
	before := len(p.Events(id))

	moved, err := p.Person.Tasks.Move(t.Context(), task.Move{Task: string(id), Column: "Loud", DryRun: true})

	roomtest.Must(t, err)
	start := moved.Steps[len(moved.Steps)-1]
	if !strings.Contains(start.Prompt, "Paint the shed") {
		t.Errorf("the last step is %+v, want the start with its prompt", start)
	}
	p.WantCard(id, "To Do", roomtest.WithoutAgent)
	wantNoTrace(t, p, id)
	if added := p.Events(id)[before:]; len(added) > 0 {
		t.Errorf("the dry run recorded %+v", added)
	}
	if outcomes := p.Outcomes(id, "Tell"); len(outcomes) > 0 {
		t.Errorf("the dry run ran a row: %v", outcomes)
	}
	if pending := p.Person.Pending.All(); len(pending) > 0 {
		t.Errorf("the dry run left work pending: %v", pending)
	}
}
