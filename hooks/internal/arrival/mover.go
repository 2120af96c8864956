package arrival

import (
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// moverOf says who set off the automatic moves that have brought a card where it is, or who moved it there.
// It is an automation only if nobody else ever had a hand in it.
func moverOf(b *gitboard.Board, task *gitboard.Task) schema.Actor {
	last := lastDeed(task,
		schema.Created, schema.Enrolled, schema.Moved, schema.Deferred, schema.Approved, schema.Rejected, schema.RunStarted)
	wasOnlyPlanned := last.Kind == schema.Created || last.Kind == schema.Enrolled
	if workflow := b.Task(task.Workflow); wasOnlyPlanned && workflow != nil {
		if start := lastDeed(workflow, schema.WorkflowStarted); start.At.After(last.At) {
			return start.Actor
		}
	}
	return last.Actor
}

// lastDeed returns the latest event of those kinds by a person or an agent.
func lastDeed(task *gitboard.Task, kinds ...schema.EventKind) schema.Event {
	for _, e := range slices.Backward(task.Events) {
		if e.Actor != schema.ActorAutomation && slices.Contains(kinds, e.Kind) {
			return e
		}
	}
	return schema.Event{Actor: schema.ActorAutomation}
}
