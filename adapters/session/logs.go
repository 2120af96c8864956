package session

import (
	"kangentic/schema"
)

// LogFiles names the files of a task's sessions that only say what was shown or went wrong. Some may not exist.
// A session can be resumed, and its usage counted, without them.
func (s *Store) LogFiles(task schema.TaskID) ([]string, error) {
	entries, err := list(s.files.taskDir(task))
	if err != nil {
		return nil, err
	}
	files := []string{s.files.outputFile(task)}
	for _, entry := range entries {
		if entry.IsDir() {
			id := schema.SessionID(entry.Name())
			files = append(files, s.files.logFile(task, id), s.files.screenFile(task, id), s.files.scrollbackFile(task, id))
		}
	}
	return files, nil
}
