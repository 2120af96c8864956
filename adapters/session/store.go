package session

import (
	"fmt"
	"os"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/schema"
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
	files        folder
	locks        locks
	supervisors  dialer
	reservations reservations
}

// Open returns the store in dir, which need not exist.
func Open(dir string) *Store {
	files := folder(dir)
	locks := locks{files: files}
	return &Store{files: files, locks: locks, supervisors: dialer{files: files, locks: locks}}
}

// Latest returns the session of a task that was most recently started or resumed.
func (s *Store) Latest(task schema.TaskID) (Record, bool, error) {
	state, found, err := s.files.latest(task)
	return state.Record, found, err
}

// History returns a task's sessions, from the least recently run to the latest.
func (s *Store) History(task schema.TaskID) ([]Record, error) {
	latest, hasLatest, err := s.Latest(task)
	if err != nil {
		return nil, err
	}
	entries, err := list(s.files.taskDir(task))
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, entry := range entries {
		id := schema.SessionID(entry.Name())
		if !entry.IsDir() || id == latest.ID {
			continue
		}
		earlier, found, err := load(s.files.archiveFile(task, id))
		if err != nil {
			return nil, err
		}
		if found {
			records = append(records, earlier.Record)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	if hasLatest {
		records = append(records, latest)
	}
	return records, nil
}

// Tasks returns the tasks that have had a session.
func (s *Store) Tasks() ([]schema.TaskID, error) { return tasksIn(s.files.tasksDir()) }

// Log returns what a session's supervisor, and the reactions that it started, have logged.
func (s *Store) Log(record Record) (string, error) {
	data, err := private.Read(s.files.logFile(record.Task, record.ID))
	return string(data), err
}

// Inputs says where changes to sessions show.
type Inputs struct {
	// Roll is a folder with a file for each supervisor, named after its task.
	Roll string
	// Records holds the file that each of those supervisors writes.
	Records map[schema.TaskID]string
}

// Inputs makes the Roll if need be, so that a watcher cannot miss a clone's first session.
func (s *Store) Inputs() (Inputs, error) {
	inputs := Inputs{Roll: s.files.liveDir(), Records: map[schema.TaskID]string{}}
	if err := os.MkdirAll(inputs.Roll, privateDir); err != nil {
		return inputs, fmt.Errorf("create the session folder: %w", err)
	}
	tasks, err := tasksIn(inputs.Roll)
	if err != nil {
		return inputs, err
	}
	for _, task := range tasks {
		inputs.Records[task] = s.files.latestFile(task)
	}
	return inputs, nil
}
