package automation

import (
	"cmp"
	"os"
	"path/filepath"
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

// The statuses. A message is Pending until its agent has taken it.
const (
	Running     Status = "running"
	Pending     Status = "pending"
	Succeeded   Status = "succeeded"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Interrupted Status = "interrupted"
)

// Run is one row's turn for one task.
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
	return map[schema.AutomationGroup]Trigger{schema.GroupEnter: "enter", schema.GroupTurnEnd: "turn_end", schema.GroupExit: "exit"}[group]
}

// RunLog is a clone's record of what rows did.
type RunLog struct{ dir string }

// OpenRunLog returns a board's log.
func OpenRunLog(board home.Board) RunLog { return RunLog{board.Runs()} }

func (l RunLog) lines() private.Lines[Run] {
	return private.Lines[Run](filepath.Join(l.dir, "log.jsonl"))
}

// Add records a run. For a run that is there already, only its ID, Status, Detail and Output count.
func (l RunLog) Add(run Run) error { return l.lines().Append(run) }

// Begin records a run as Running for as long as this process lives, or until release is called.
func (l RunLog) Begin(run Run) (release func(), err error) {
	path := filepath.Join(l.dir, string(run.ID))
	unlock, err := private.Lock(path)
	if err != nil {
		return nil, err
	}
	run.Status = Running
	return func() {
		_ = os.Remove(path)
		unlock()
	}, l.Add(run)
}

// Read returns the runs, oldest first.
func (l RunLog) Read() ([]Run, error) {
	entries, err := l.lines().Read()
	var runs []Run
	index := map[RunID]int{}
	for _, entry := range entries {
		if at, known := index[entry.ID]; known {
			runs[at].Status, runs[at].Detail, runs[at].Output = entry.Status, entry.Detail, cmp.Or(entry.Output, runs[at].Output)
		} else if entry.Task != "" {
			index[entry.ID] = len(runs)
			runs = append(runs, entry)
		}
	}
	for i, run := range runs {
		if run.Status == Running && l.abandoned(run.ID) {
			runs[i].Status, runs[i].Detail = Interrupted, "the process that ran it ended"
		}
	}
	return runs, err
}

// abandoned is true of a lock file that nobody holds. A run that has just finished has removed its own.
func (l RunLog) abandoned(id RunID) bool {
	lock := flock.New(filepath.Join(l.dir, filepath.Base(string(id))), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, _ := lock.TryRLock()
	return free
}
