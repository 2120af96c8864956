package workflow_test

import (
	"slices"
	"testing"

	"kangentic/gitboard"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/roomtest"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/workflow"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const finished = "Finished.\nVERDICT: success"

// plan is a project with one workflow.
type plan struct {
	*roomtest.Project
	t  *testing.T
	id schema.TaskID
	// tasks holds the workflow's tasks by title.
	tasks map[string]schema.TaskID
}

func newPlan(t *testing.T, titles []string, links ...workflow.Link) plan {
	t.Helper()
	p := plan{Project: roomtest.New(t, `{"name": "Work"}`), t: t, tasks: map[string]schema.TaskID{}}
	edit := workflow.Edit{Title: new("Plan"), Links: links}
	for _, title := range titles {
		edit.Tasks = append(edit.Tasks, workflow.MemberEdit{Key: title, Title: title})
	}
	made, err := p.Person.Workflows.Edit(t.Context(), edit)
	roomtest.Must(t, err)
	p.id = made.ID
	for _, member := range made.Tasks {
		p.tasks[member.Title] = member.ID
	}
	return p
}

func (p plan) start() {
	p.t.Helper()
	_, err := p.Person.Workflows.Start(p.t.Context(), string(p.id))
	roomtest.Must(p.t, err)
}

func (p plan) pause() {
	p.t.Helper()
	_, err := p.Person.Workflows.Pause(p.t.Context(), string(p.id))
	roomtest.Must(p.t, err)
}

func firstThenSecond(t *testing.T) plan {
	t.Helper()
	return newPlan(t, []string{"Second", "First"}, workflow.Link{Blocker: "First", Blocked: "Second"})
}

func TestWorkflowStartsEachTaskAfterThoseThatItWaitsFor(t *testing.T) {
	p := firstThenSecond(t)
	first := p.tasks["First"]
	second := p.tasks["Second"]
	p.WantCard(first, "Backlog", roomtest.WithoutAgent)

	p.start()
	p.Advance()
	p.WantCard(first, "Work", roomtest.WithAgent)
	p.WantCard(second, "To Do", roomtest.WithoutAgent)

	p.Reply(first, finished)
	p.Advance()
	p.WantCard(first, "Done", roomtest.WithoutAgent)
	p.WantCard(second, "Work", roomtest.WithAgent)

	p.Reply(second, finished)
	p.Advance()
	ended, err := p.Person.Query.Workflow(t.Context(), string(p.id))
	roomtest.Must(t, err)
	if ended.State != view.WorkflowFinished || p.IsPending(local.RunningWorkflow, p.id) {
		t.Errorf("the workflow is %s, and the pending work is %v", ended.State, p.Person.Pending.All())
	}
}

func TestTaskThatIsUnfinishedStaysForAPerson(t *testing.T) {
	p := newPlan(t, []string{"Task"})
	id := p.tasks["Task"]
	p.start()
	reasons := map[string]string{
		"It broke.\nVERDICT: failure":           "its agent's verdict is failure",
		"I did some of it.":                     "its agent gave no verdict",
		"Stuck.\n**Needs owner:** which shade?": "which shade?",
	}
	for reply, reason := range reasons {
		p.Reply(id, reply)

		p.WantCard(id, "Work", roomtest.WithAgent)
		p.WantNotification(id, reason)
	}
}

func TestPausedWorkflowStartsNothing(t *testing.T) {
	p := firstThenSecond(t)
	p.start()

	p.pause()
	p.WantCard(p.tasks["First"], "Work", roomtest.WithoutAgent)
	roomtest.Must(t, p.Move(p.tasks["First"], "Done"))
	p.Advance()
	p.WantCard(p.tasks["Second"], "To Do", roomtest.WithoutAgent)

	p.start()
	p.WantCard(p.tasks["Second"], "Work", roomtest.WithAgent)
}

func TestResumeStartsOnlyTheAgentsThatPauseStopped(t *testing.T) {
	p := newPlan(t, []string{"Working", "Paused by hand"})
	working := p.tasks["Working"]
	pausedByHand := p.tasks["Paused by hand"]
	p.start()
	conversation := p.Sessions.Of(working).ID
	_, err := p.Person.Agent.Pause(t.Context(), string(pausedByHand))
	roomtest.Must(t, err)
	p.pause()

	p.start()

	p.WantCard(working, "Work", roomtest.WithAgent)
	p.WantCard(pausedByHand, "Work", roomtest.WithoutAgent)
	if resumed := p.Sessions.Of(working).ID; resumed != conversation {
		t.Errorf("the agent is in session %s, want %s", resumed, conversation)
	}
	told := p.Sessions.Told[working]
	if !slices.Contains(told, "Your workflow was paused and is running again. Go on.") {
		t.Errorf("the agent was told %q", told)
	}
}

func TestTaskThatATeammateAddsWaitsForAResume(t *testing.T) {
	p := newPlan(t, []string{"Task"})
	p.start()
	teammate, err := p.Person.Board.Author()
	roomtest.Must(t, err)
	teammate.Clone = schema.CloneID(schema.RandomID(len(teammate.Clone)))
	var theirs schema.TaskID
	_, err = p.Store.Update(t.Context(), teammate, func(d *gitboard.Draft) (err error) {
		if theirs, err = d.Add(gitboard.NewTask{Title: "Theirs"}); err != nil {
			return err
		}
		return d.Enroll(theirs, p.id, nil)
	})
	roomtest.Must(t, err)

	p.Advance()
	p.WantCard(theirs, "To Do", roomtest.WithoutAgent)

	// A task that is added here starts, and brings no other with it.
	ours := p.Add("Ours", "To Do")
	edit := workflow.Edit{Workflow: string(p.id), Tasks: []workflow.MemberEdit{{Existing: string(ours)}}}
	_, err = p.Person.Workflows.Edit(t.Context(), edit)
	roomtest.Must(t, err)
	p.WantCard(ours, "Work", roomtest.WithAgent)
	p.WantCard(theirs, "To Do", roomtest.WithoutAgent)

	p.start()
	p.WantCard(theirs, "Work", roomtest.WithAgent)
}

func TestTaskThatWasSentBackIsLeftToAPerson(t *testing.T) {
	p := newPlan(t, []string{"Task"})
	p.start()

	roomtest.Must(t, p.Move(p.tasks["Task"], "To Do"))
	p.Advance()

	p.WantCard(p.tasks["Task"], "To Do", roomtest.WithoutAgent)
}

func TestUnreadableBoardDoesNotEndAWorkflow(t *testing.T) {
	p := firstThenSecond(t)
	p.start()
	p.Reply(p.tasks["First"], finished)

	p.Store.FailFrom(1, roomtest.BeforeDraft)
	roomtest.WantError(t, p.Automation.Advance.All(t.Context()), roomtest.ErrStore.Error())
	p.Store.Mend()

	p.Advance()
	p.WantCard(p.tasks["Second"], "Work", roomtest.WithAgent)
}

func TestDetachedProcessWaitsForTheBoardAtEveryStepOfStartingATask(t *testing.T) {
	for call := 1; ; call++ {
		p := firstThenSecond(t)
		p.start()
		p.Reply(p.tasks["First"], finished)

		p.Store.FailAt(call, roomtest.BeforeDraft)
		err := p.Automation.Patient().Advance.All(t.Context())
		p.Store.Mend()

		roomtest.Must(t, err)
		p.WantCard(p.tasks["Second"], "Work", roomtest.WithAgent)
		if !p.Store.HasFailed() {
			return
		}
	}
}

func TestUnreadableWorkflowIsReportedAtTheEndOfATurn(t *testing.T) {
	const workflowCall = 2 // the first call finds the card
	p := newPlan(t, []string{"Task"})
	id := p.tasks["Task"]
	p.start()

	p.Store.FailAt(workflowCall, roomtest.BeforeDraft)
	err := p.Automation.TurnEnd.React(t.Context(), p.Sessions.EndTurn(id, finished))

	roomtest.WantError(t, err, roomtest.ErrStore.Error())
	p.WantNotification(id, roomtest.ErrStore.Error())
}
