package task_test

import (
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

const work = `{"name": "Work"}`

// eachRemoval runs a test for each command that takes a task off the board.
func eachRemoval(t *testing.T, test func(t *testing.T, p *roomtest.Project, remove func(schema.TaskID))) {
	t.Run("delete", func(t *testing.T) {
		p := roomtest.New(t, work)
		test(t, p, func(id schema.TaskID) {
			_, err := p.Person.Tasks.Delete(t.Context(), string(id), false)
			roomtest.Must(t, err)
		})
	})
	t.Run("transfer", func(t *testing.T) {
		p := roomtest.New(t, work)
		other := roomtest.New(t, work)
		test(t, p, func(id schema.TaskID) {
			copied, err := p.Person.Tasks.Transfer(t.Context(), string(id), other.Person.Tasks, "")
			roomtest.Must(t, err)
			other.WantCard(copied.ID, "To Do", roomtest.WithoutAgent)
		})
	})
}

func TestRemovalCancelsTheWorkflowTasksThatWaitForIt(t *testing.T) {
	eachRemoval(t, func(t *testing.T, p *roomtest.Project, remove func(schema.TaskID)) {
		blocker := p.Add("Blocker", "To Do")
		waiter := p.Add("Waiter", "To Do")
		free := p.Add("Free", "To Do")
		_, err := p.Person.Workflows.Edit(t.Context(), workflow.Edit{
			Title: new("Plan"),
			Tasks: []workflow.MemberEdit{{Existing: "Blocker"}, {Existing: "Waiter"}, {Existing: "Free"}},
			Links: []workflow.Link{{Blocker: "Blocker", Blocked: "Waiter"}},
		})
		roomtest.Must(t, err)

		remove(blocker)

		if stage := p.Task(waiter).Stage; stage != view.Canceled {
			t.Errorf("the task that waited has the stage %q", stage)
		}
		p.WantNotice(`"Waiter", which waits for it.`)
		p.WantCard(free, "To Do", roomtest.WithoutAgent)
	})
}

func TestRemovalGivesUpWhatTheTaskHadHere(t *testing.T) {
	eachRemoval(t, func(t *testing.T, p *roomtest.Project, remove func(schema.TaskID)) {
		id := p.Add("Task", "Work")
		// A teammate's move to To Do leaves the agent and the worktree here as they are.
		_, err := p.Person.Board.Update(t.Context(), func(d *gitboard.Draft) error {
			return d.Move(id, d.Columns.Todo(), gitboard.Place{})
		})
		roomtest.Must(t, err)
		roomtest.Must(t, p.Person.Requests.Add(local.DeleteRequest{Task: id, Agent: roomtest.Agent}))
		_, err = p.Person.Ports.Reserve(id, 1)
		roomtest.Must(t, err)

		remove(id)

		if p.Person.Cards.InUse(id) {
			t.Error("it still has an agent or a worktree")
		}
		request, err := p.Person.Requests.Of(id)
		roomtest.Must(t, err)
		if request != nil {
			t.Error("the request to delete it is still there")
		}
		ports, err := p.Person.Ports.Of(id)
		roomtest.Must(t, err)
		if len(ports) > 0 {
			t.Errorf("it still has the ports %v", ports)
		}
	})
}

func TestTransferThatFailsHalfWayLosesNothing(t *testing.T) {
	const removingCall = 2 // the first call finds the task
	p := roomtest.New(t, work)
	other := roomtest.New(t, work)
	id := p.Add("Task", "To Do")
	p.Store.FailAt(removingCall, roomtest.BeforeWrite)

	_, err := p.Person.Tasks.Transfer(t.Context(), string(id), other.Person.Tasks, "")

	roomtest.WantError(t, err, "but is still here too")
	for _, project := range []*roomtest.Project{p, other} {
		_, err := project.Person.Board.Find(t.Context(), "Task")
		roomtest.Must(t, err)
	}
}
