package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"kangentic/adapters"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

const (
	privateDir  = 0o700
	privateFile = 0o600
)

// folder is the folder of a Store, and names every file in it.
type folder string

func (f folder) liveDir() string  { return filepath.Join(string(f), "live") }
func (f folder) tasksDir() string { return filepath.Join(string(f), "tasks") }

func (f folder) liveLock(task schema.TaskID) string { return filepath.Join(f.liveDir(), string(task)) }
func (f folder) taskDir(task schema.TaskID) string  { return filepath.Join(f.tasksDir(), string(task)) }

func (f folder) startLock(task schema.TaskID) string { return filepath.Join(f.taskDir(task), "gate") }
func (f folder) socket(task schema.TaskID) string    { return filepath.Join(f.taskDir(task), "socket") }

func (f folder) latestFile(task schema.TaskID) string {
	return filepath.Join(f.taskDir(task), "latest.json")
}

func (f folder) sessionDir(task schema.TaskID, id schema.SessionID) string {
	return filepath.Join(f.taskDir(task), string(id))
}

func (f folder) archiveFile(task schema.TaskID, id schema.SessionID) string {
	return filepath.Join(f.sessionDir(task, id), "record.json")
}

func (f folder) screenFile(task schema.TaskID, id schema.SessionID) string {
	return filepath.Join(f.sessionDir(task, id), "screen.txt")
}

func (f folder) scrollbackFile(task schema.TaskID, id schema.SessionID) string {
	return filepath.Join(f.sessionDir(task, id), "scrollback.txt")
}

func (f folder) logFile(task schema.TaskID, id schema.SessionID) string {
	return filepath.Join(f.sessionDir(task, id), "supervisor.log")
}

func (f folder) outputFile(task schema.TaskID) string {
	return filepath.Join(f.sessionDir(task, processSession), "output.log")
}

func (f folder) timelineFile(task schema.TaskID, id schema.SessionID) private.Lines[Change] {
	return private.Lines[Change](filepath.Join(f.sessionDir(task, id), "timeline.jsonl"))
}

// latest loads the session of a task that was last started or resumed.
func (f folder) latest(task schema.TaskID) (state saved, found bool, err error) {
	if err := checkTask(task); err != nil {
		return saved{}, false, err
	}
	return load(f.latestFile(task))
}

func checkTask(task schema.TaskID) error {
	if !task.Valid() {
		return schema.Invalid.Errorf("task", "%q is not a task id", task)
	}
	return nil
}

// saved is a record on disk.
type saved struct {
	Format int `json:"format"`
	Record
	// StartID tells the processes of this start of the session from those of any other.
	StartID string `json:"run"`
	Socket  string `json:"socket"`
	// Lock is the inode of the live lock. In a copy of the repository it differs,
	// and the run's processes and socket are the original's.
	Lock uint64 `json:"lock"`
	// Queue is the Dir of the session's Limits.
	Queue string `json:"queue,omitempty"`
	// Account is where the agent's CLI keeps the conversation. It is nil in what an older build saved.
	Account adapters.Account `json:"account,omitempty"`
}

func load(path string) (state saved, found bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved{}, false, nil
	}
	if err != nil {
		return saved{}, false, fmt.Errorf("read session: %w", err)
	}
	err = json.Unmarshal(data, &state)
	// The format comes first: a newer one may well fail to decode.
	if state.Format > schema.Format {
		return saved{}, false, schema.Outdated.Errorf("",
			"session file %s uses format %d, this build reads up to %d; upgrade kangentic",
			path, state.Format, schema.Format)
	}
	if err != nil {
		return saved{}, false, damaged(path, err)
	}
	if !state.ID.Valid() || !state.Task.Valid() {
		return saved{}, false, damaged(path, errors.New("it names no session"))
	}
	state.upgrade()
	return state, true, nil
}

func damaged(path string, problem error) error {
	return schema.Failed.Errorf("", "session file %s is damaged (%w); delete it to forget that session", path, problem)
}

func save(path string, state saved) error {
	state.Format = schema.Format
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return fmt.Errorf("save session: %w", err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("save session: %w", err)
	}
	return nil
}

// tasksIn returns the tasks that the entries of dir are named after.
func tasksIn(dir string) ([]schema.TaskID, error) {
	entries, err := list(dir)
	if err != nil {
		return nil, err
	}
	var tasks []schema.TaskID
	for _, entry := range entries {
		if task := schema.TaskID(entry.Name()); task.Valid() {
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// list takes a folder that does not exist for an empty one.
func list(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	return entries, nil
}
