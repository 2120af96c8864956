package local

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Work is a kind of thing that a clone begins, and must finish even when no command is open.
type Work string

// An open run may need its card blocked, a pending move needs making, and a running workflow starts its tasks.
const (
	OpenRun         Work = "run"
	PendingMove     Work = "move"
	RunningWorkflow Work = "workflow"
)

// Arrived is a card that this clone has moved to a column which checks or lands it by itself.
const Arrived Work = "arrival"

// A detached process leaves these behind if it cannot read the board. A later command starts that process again.
const (
	UnhandledTurn      Work = "turn"
	UnfinishedHandover Work = "handover"
)

// Pending is the work that this clone has begun. Each piece is a file, written before the event that calls for it.
// So only what was begun here ever starts an agent here, whatever a pull brings.
type Pending struct{ Home home.Board }

func (p Pending) path(kind Work, id schema.TaskID) string {
	return p.Home.PendingWork(string(kind), id)
}

// Add notes a run or a move.
func (p Pending) Add(kind Work, id schema.TaskID) error { return private.Write(p.path(kind, id), nil) }

// Remove notes that a piece of work is finished, or is no longer this clone's.
func (p Pending) Remove(kind Work, id schema.TaskID) error { return removeIfThere(p.path(kind, id)) }

// All returns the tasks and workflows that have each kind of work pending.
func (p Pending) All() map[Work][]schema.TaskID {
	files, _ := os.ReadDir(p.Home.Pending()) // there is no folder before the first
	all := map[Work][]schema.TaskID{}
	for _, file := range files {
		kind, name, _ := strings.Cut(file.Name(), "-")
		if id := schema.TaskID(name); id.Valid() {
			all[Work(kind)] = append(all[Work(kind)], id)
		}
	}
	return all
}

// AddWorkflowTasks adds to the tasks that this clone may start for a workflow.
// A task that a teammate adds to the workflow later is not among them.
func (p Pending) AddWorkflowTasks(workflow schema.TaskID, tasks []schema.TaskID) error {
	before, err := p.ReadWorkflowTasks(workflow)
	if err != nil {
		return err
	}
	all := slices.Concat(before, tasks)
	slices.Sort(all)
	var list []byte
	for _, id := range slices.Compact(all) {
		list = fmt.Appendln(list, id)
	}
	return private.Write(p.path(RunningWorkflow, workflow), list)
}

// ReadWorkflowTasks returns the tasks that this clone may start for a workflow.
func (p Pending) ReadWorkflowTasks(workflow schema.TaskID) ([]schema.TaskID, error) {
	list, err := private.Read(p.path(RunningWorkflow, workflow))
	var tasks []schema.TaskID
	for id := range strings.FieldsSeq(string(list)) {
		tasks = append(tasks, schema.TaskID(id))
	}
	return tasks, err
}

// WorkflowTasks is ReadWorkflowTasks for a caller that records nothing by the answer.
func (p Pending) WorkflowTasks(workflow schema.TaskID) []schema.TaskID {
	tasks, _ := p.ReadWorkflowTasks(workflow) // what cannot be read starts nothing
	return tasks
}

// MayStart returns the WorkflowTasks of a workflow as a set.
type MayStart func(workflow schema.TaskID) map[schema.TaskID]bool

// MayStart reads each workflow's tasks once, however many cards it is asked about.
func (p Pending) MayStart() MayStart {
	read := map[schema.TaskID]map[schema.TaskID]bool{}
	return func(workflow schema.TaskID) map[schema.TaskID]bool {
		if read[workflow] == nil {
			read[workflow] = map[schema.TaskID]bool{}
			for _, id := range p.WorkflowTasks(workflow) {
				read[workflow][id] = true
			}
		}
		return read[workflow]
	}
}

// LastChecked returns the stamp that the board had when the waiting cards were last checked.
func (p Pending) LastChecked() (string, error) {
	stamp, err := private.Read(p.path("seen", ""))
	return string(stamp), err
}

// SetLastChecked saves that stamp.
func (p Pending) SetLastChecked(stamp string) error {
	return private.Write(p.path("seen", ""), []byte(stamp))
}
