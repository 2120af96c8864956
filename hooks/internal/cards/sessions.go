package cards

import (
	"slices"

	"kangentic/adapters/session"
	"kangentic/schema"
)

// InUse reports whether a task has a live session or a worktree in this clone. If that cannot be told, it has.
func (s *Service) InUse(id schema.TaskID) bool {
	record, _, err := s.Sessions.Latest(id)
	if err != nil || record.State.Live() {
		return true
	}
	_, hasWorktree, err := s.Worktrees.Lookup(id)
	return err != nil || hasWorktree
}

// LatestSessions returns the latest session of each task that has had one in this clone.
func (s *Service) LatestSessions() ([]session.Record, error) {
	tasks, err := s.Sessions.Tasks()
	if err != nil {
		return nil, err
	}
	var latest []session.Record
	for _, task := range tasks {
		record, found, err := s.Sessions.Latest(task)
		if err != nil {
			return nil, err
		}
		if found {
			latest = append(latest, record)
		}
	}
	return latest, nil
}

// LiveSessions returns this clone's sessions that have not ended.
func (s *Service) LiveSessions() ([]session.Record, error) {
	latest, err := s.LatestSessions()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(latest, func(record session.Record) bool { return !record.State.Live() }), nil
}
