package session

import (
	"errors"
	"io/fs"
	"os"

	"kangentic/adapters"
	"kangentic/schema"
)

// StaleTrust finds the marks of trust that a task's sessions left for folders which are gone.
func (s *Store) StaleTrust(task schema.TaskID) ([]adapters.Trust, error) {
	records, err := s.History(task)
	if err != nil {
		return nil, err
	}
	var stale []adapters.Trust
	seen := map[string]bool{}
	for i, record := range records {
		if _, err := os.Lstat(record.Dir); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file := s.files.archiveFile(task, record.ID)
		if isLatest := i == len(records)-1; isLatest {
			file = s.files.latestFile(task)
		}
		state, _, err := load(file)
		if err != nil {
			return nil, err
		}
		trust, found, err := adapters.FindTrust(record.Agent, record.Dir, state.Account, record.HistoryFile)
		if err != nil {
			return nil, err
		}
		if found && !seen[trust.File+record.Dir] {
			seen[trust.File+record.Dir] = true
			stale = append(stale, trust)
		}
	}
	return stale, nil
}
