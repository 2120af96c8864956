package automation

import (
	"cmp"
	"os"
	"time"

	"github.com/gofrs/flock"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// RunID names one run of a row.
type RunID string

// NewRunID returns a random id.
func NewRunID() RunID { return RunID(schema.RandomID(12)) }

// Status is how a run stands.
type Status string

// A run that sends a message is Pending until its agent has taken it.
const (
	Running     Status = "running"
	Pending     Status = "pending"
	Succeeded   Status = "succeeded"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Interrupted Status = "interrupted"
)

// Run is one run of a row for one task.
type Run struct {
	ID      RunID                 `json:"id"`
	At      time.Time             `json:"at,omitzero"`
	Task    schema.TaskID         `json:"task,omitempty"`
	Column  string                `json:"column,omitempty"`
	Trigger Trigger               `json:"trigger,omitempty"`
	Name    string                `json:"name,omitempty"`
	Type    schema.AutomationType `json:"type,omitempty"`
	Status  Status                `json:"status"`
	// Detail says why it was skipped or failed, or what it did.
	Detail string `json:"detail"`
	Output string `json:"output,omitempty"`
}

// Trigger is a group of rows as templates and webhooks name it.
type Trigger string

// TriggerOf returns a group's Trigger.
func TriggerOf(group schema.AutomationGroup) Trigger {
	switch group {
	case schema.GroupEnter:
		return "enter"
	case schema.GroupTurnEnd:
		return "turn_end"
	case schema.GroupExit:
		return "exit"
	}
	return ""
}

// RunLog is a clone's record of what rows did.
type RunLog struct{ board home.Board }

// OpenRunLog returns a board's log.
func OpenRunLog(board home.Board) RunLog { return RunLog{board: board} }

func (l RunLog) lines() private.Lines[Run] { return private.Lines[Run](l.board.RunLog()) }

// Add records a run. For a run that is there already, only its ID, Status, Detail and Output count.
func (l RunLog) Add(run Run) error { return l.lines().Append(run) }

// Begin records a run as Running for as long as this process lives, or until release is called.
func (l RunLog) Begin(run Run) (release func(), err error) {
	path := l.board.RunLock(string(run.ID))
	unlock, err := private.Lock(path)
	if err != nil {
		return nil, err
	}
	release = func() {
		_ = os.Remove(path)
		unlock()
	}
	run.Status = Running
	if err := l.Add(run); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Read returns the runs, oldest first.
func (l RunLog) Read() ([]Run, error) {
	entries, err := l.lines().Read()
	if err != nil {
		return nil, err
	}
	var runs []Run
	index := map[RunID]int{}
	for _, entry := range entries {
		if at, known := index[entry.ID]; known {
			runs[at].Status = entry.Status
			runs[at].Detail = entry.Detail
			runs[at].Output = cmp.Or(entry.Output, runs[at].Output)
		} else if entry.Task != "" {
			index[entry.ID] = len(runs)
			runs = append(runs, entry)
		}
	}
	for i, run := range runs {
		if run.Status == Running && l.abandoned(run.ID) {
			runs[i].Status = Interrupted
			runs[i].Detail = "the process that ran it ended"
		}
	}
	return runs, nil
}

// abandoned is true of a lock file that nobody holds. A run that has just finished has removed its own.
func (l RunLog) abandoned(id RunID) bool {
	lock := flock.New(l.board.RunLock(string(id)), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, _ := lock.TryRLock()
	return free
}
