package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/natefinch/atomic"

	"kangentic/schema"
)

const (
	privateDir  = 0o700
	privateFile = 0o600
	logName     = "supervisor.log"
)

// Store is one clone's sessions:
//
//	live/<task>                    locked by the supervisor; absent when there is none
//	tasks/<task>/gate              locked while a session is started or swept
//	tasks/<task>/latest.json       the session last started or resumed
//	tasks/<task>/socket
//	tasks/<task>/<id>/record.json  a session that another has followed
//	tasks/<task>/<id>/...          its wiring, last screen, timeline and supervisor's log
type Store struct {
	dir      string
	reserved sync.Map // the *queue.Place that Stop holds for a task
}

// Open returns the store in dir, which need not exist.
func Open(dir string) *Store { return &Store{dir: dir} }

// saved is a record on disk.
type saved struct {
	Format int `json:"format"`
	Record
	// Life tells the processes of this start from those of any other.
	Life   string `json:"run"`
	Socket string `json:"socket"`
	// Lock is the inode of the live lock. In a copy of the repository it differs,
	// and the run's processes and socket are the original's.
	Lock uint64 `json:"lock"`
	// Queue is the Dir of the session's Limits.
	Queue string `json:"queue,omitempty"`
}

func (s *Store) livePath(task schema.TaskID) string {
	return filepath.Join(s.dir, "live", string(task))
}

func (s *Store) taskPath(task schema.TaskID, name string) string {
	return filepath.Join(s.dir, "tasks", string(task), name)
}

func (s *Store) latestPath(task schema.TaskID) string { return s.taskPath(task, "latest.json") }

func (s *Store) sessionPath(task schema.TaskID, id schema.SessionID, name string) string {
	return filepath.Join(s.taskPath(task, string(id)), name)
}

func (s *Store) archivePath(task schema.TaskID, id schema.SessionID) string {
	return s.sessionPath(task, id, "record.json")
}

func (s *Store) screenPath(task schema.TaskID, id schema.SessionID) string {
	return s.sessionPath(task, id, "screen.txt")
}

func checkTask(task schema.TaskID) error {
	if !task.Valid() {
		return fmt.Errorf("%q is not a task id", task)
	}
	return nil
}

func load(path string) (state saved, found bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved{}, false, nil
	} else if err != nil {
		return saved{}, false, fmt.Errorf("read session: %w", err)
	}
	err = json.Unmarshal(data, &state)
	if state.Format > schema.Format {
		return saved{}, false, fmt.Errorf("session file %s uses format %d, this build reads up to %d; upgrade kangentic",
			path, state.Format, schema.Format)
	}
	if err == nil && (!state.ID.Valid() || !state.Task.Valid()) {
		err = errors.New("it names no session")
	}
	if err != nil {
		return saved{}, false, fmt.Errorf("session file %s is damaged (%w); delete it to forget that session", path, err)
	}
	state.upgrade()
	return state, true, nil
}

func save(path string, state saved) error {
	state.Format = schema.Format
	data, err := json.MarshalIndent(state, "", "  ")
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("save session: %w", err)
	}
	return nil
}

func (s *Store) latest(task schema.TaskID) (saved, bool, error) {
	if err := checkTask(task); err != nil {
		return saved{}, false, err
	}
	return load(s.latestPath(task))
}

// Latest returns the session of a task that was most recently started or resumed.
func (s *Store) Latest(task schema.TaskID) (Record, bool, error) {
	state, found, err := s.latest(task)
	return state.Record, found, err
}

// History returns a task's sessions, from the least recently run to the latest.
func (s *Store) History(task schema.TaskID) ([]Record, error) {
	latest, found, err := s.latest(task)
	if err != nil {
		return nil, err
	}
	names, err := list(s.taskPath(task, ""))
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, name := range names {
		id := schema.SessionID(name.Name())
		if !name.IsDir() || id == latest.ID {
			continue
		}
		earlier, ok, err := load(s.archivePath(task, id))
		if err != nil {
			return nil, err
		} else if ok {
			records = append(records, earlier.Record)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	if found {
		records = append(records, latest.Record)
	}
	return records, nil
}

// Tasks returns the tasks that have had a session.
func (s *Store) Tasks() ([]schema.TaskID, error) { return s.tasksIn("tasks") }

func (s *Store) tasksIn(folder string) ([]schema.TaskID, error) {
	entries, err := list(filepath.Join(s.dir, folder))
	var tasks []schema.TaskID
	for _, entry := range entries {
		if task := schema.TaskID(entry.Name()); task.Valid() {
			tasks = append(tasks, task)
		}
	}
	return tasks, err
}

func list(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	return entries, nil
}
