package session

import (
	"os"

	"kangentic/schema"
)

const reasonCopied = "it runs in the clone that this one was copied from"

// Disown is for a store that was copied while sessions ran in it. It forgets those that have no supervisor here,
// and touches neither their processes nor their sockets.
func (s *Store) Disown() error {
	tasks, err := tasksIn(s.files.liveDir())
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if err := s.disown(task); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) disown(task schema.TaskID) error {
	if status, err := s.locks.probe(task); status != abandoned {
		return err
	}
	state, found, err := s.files.latest(task)
	if err != nil || !found || state.Process != nil {
		// A file that was copied while it was written is of no use either.
		err = os.RemoveAll(s.files.latestFile(task))
	} else if state.State.Live() {
		err = save(s.files.latestFile(task), saved{Record: standIn(state.Record)})
	}
	if err != nil {
		return err
	}
	return os.Remove(s.files.liveLock(task))
}

// standIn says where a session has stayed. It has an id of its own and no conversation, so that resuming it does not
// disturb the session's pointer or its history file.
func standIn(original Record) Record {
	return Record{
		ID:         schema.NewSessionID(),
		Task:       original.Task,
		Track:      original.Track,
		Branch:     original.Branch,
		Agent:      original.Agent,
		State:      schema.SessionSuspended,
		Reason:     reasonCopied,
		Permission: original.Permission,
		Model:      original.Model,
		Effort:     original.Effort,
		Command:    original.Command,
		StartedAt:  original.StartedAt,
		UpdatedAt:  now(),
		Since:      now(),
	}
}
