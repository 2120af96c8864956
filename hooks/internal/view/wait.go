package view

import (
	"fmt"

	"kangentic/schema"
)

// WaitKind says what sort of thing a card waits for.
type WaitKind string

// A card's waits come in this order, except that those for other tasks are in the order of Task.After.
const (
	// WaitWorkflowPaused lasts until the card's workflow is resumed.
	WaitWorkflowPaused WaitKind = "workflowPaused"
	// WaitJoinedLate is for a task that joined its workflow after this clone started the workflow.
	WaitJoinedLate WaitKind = "joinedLate"
	// WaitWorkflowEnded is for a task that is open again, or new, in a workflow that this clone has seen finish.
	WaitWorkflowEnded WaitKind = "workflowEnded"
	// WaitColumnFull lasts until the column that the card is heading for has room.
	WaitColumnFull WaitKind = "columnFull"
	// WaitTaskCanceled is for another task, which was cancelled.
	WaitTaskCanceled WaitKind = "taskCancelled"
	// WaitTaskUnfinished lasts until another task is in Done.
	WaitTaskUnfinished WaitKind = "taskUnfinished"
	// WaitTaskUnmerged lasts until the work of another task is in the card's base.
	WaitTaskUnmerged WaitKind = "taskUnmerged"
)

// Wait is one thing that keeps a card from starting or moving on.
type Wait struct {
	Kind WaitKind `json:"kind"`
	// Task or Workflow is what the card waits for, if it is either. ShortID and Title are then that one's.
	Task     schema.TaskID `json:"task,omitempty"`
	Workflow schema.TaskID `json:"workflow,omitempty"`
	ShortID  string        `json:"shortId,omitempty"`
	Title    string        `json:"title,omitempty"`
	// Column is the one that is full.
	Column string `json:"column,omitempty"`
	// Jammed is true if none of Column's cards can leave it, since they wait for room in full columns too.
	Jammed bool `json:"jammed,omitempty"`
	// Base is the branch that lacks Task's work.
	Base schema.Branch `json:"base,omitempty"`
	// Branch and Work are Task's, if the card waits for that to be merged.
	Branch schema.Branch `json:"-"`
	Work   *Work         `json:"-"`
	// MustPush is the teammate who has that work, if this clone lacks it.
	MustPush schema.Person `json:"mustPush,omitempty"`
	// Next is what a person can do to end the wait, if one action does that.
	Next *schema.Action `json:"next,omitempty"`
	// HoldsBack is true if the card's workflow keeps it from its next move for this reason, even a move that is decided.
	HoldsBack bool `json:"holdsBack"`
}

// JammedWait is the wait for room in a column that no card can leave.
func JammedWait(column string) Wait { return Wait{Kind: WaitColumnFull, Column: column, Jammed: true} }

// String completes the sentence "The card waits for".
func (w Wait) String() string {
	switch w.Kind {
	case WaitWorkflowPaused:
		return fmt.Sprintf("the workflow %q to be resumed", w.Title)
	case WaitJoinedLate:
		return fmt.Sprintf("%s, since it joined the workflow after that was started here", schema.OpWorkflowResume.Action())
	case WaitWorkflowEnded:
		return fmt.Sprintf("%s, since the workflow had already finished here", schema.OpWorkflowResume.Action())
	case WaitColumnFull:
		if w.Jammed {
			return "room in " + w.Column + ", whose cards wait for room too; move one of them, or raise a wipLimit"
		}
		return "room in " + w.Column
	case WaitTaskCanceled:
		return fmt.Sprintf("%s %q, which was cancelled", w.ShortID, w.Title)
	case WaitTaskUnfinished:
		return fmt.Sprintf("%s %q to be done", w.ShortID, w.Title)
	case WaitTaskUnmerged:
		return w.unmergedSentence()
	}
	return string(w.Kind)
}

// WaitForWork completes a wait for a finished task whose work the base is not known to hold.
func WaitForWork(wait Wait, branch schema.Branch, work Work) Wait {
	wait.Kind = WaitTaskUnmerged
	wait.Branch = branch
	wait.Work = &work
	wait.MustPush = work.MustPush
	if work.Missing == "" {
		wait.Next = new(schema.OpMerge.On(wait.Task))
	}
	return wait
}

func (w Wait) unmergedSentence() string {
	sentence := fmt.Sprintf("%s %q to be merged into %s", w.ShortID, w.Title, w.Base)
	if w.Next != nil {
		sentence += fmt.Sprintf(" (%s)", w.Next)
	}
	if w.Work == nil {
		return sentence
	}
	if advice := w.Work.advice(w.Task, w.Branch, string(w.Base)); advice != "" {
		sentence += "; " + advice
	}
	return sentence
}

// Sentences words each wait.
func Sentences(waits []Wait) []string {
	sentences := make([]string, len(waits))
	for i, wait := range waits {
		sentences[i] = wait.String()
	}
	return sentences
}
