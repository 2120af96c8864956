package session

import (
	"context"

	"kangentic/schema"
)

// RelabelMode changes the permission mode on a live session's record. The agent is not told.
func (s *Store) RelabelMode(ctx context.Context, task schema.TaskID, mode schema.PermissionMode) error {
	_, err := s.supervisors.call(ctx, task, request{Op: opRelabelMode, Text: string(mode)}, nil)
	return err
}

func (sv *supervisor) relabelMode(mode schema.PermissionMode) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.run == nil {
		return notLive(sv.spec.Task)
	}
	record := sv.state.Record
	record.Permission = mode
	return sv.publish(record)
}
