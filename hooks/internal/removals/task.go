package removals

import (
	"context"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// FindTask returns the task that a person's name for it means, among those that a removal took or changed.
// It takes the start of an id, then a whole title, then a part of one.
func (s *Service) FindTask(ctx context.Context, name string) (id schema.TaskID, found bool, err error) {
	const shortestID = 4
	removals, err := s.Store.Removals(ctx, unrecovered()...)
	if err != nil {
		return "", false, err
	}
	typed := strings.ToLower(strings.TrimSpace(name))
	tests := []func(store.RemovedTask) bool{
		func(t store.RemovedTask) bool {
			return len(typed) >= shortestID && strings.HasPrefix(string(t.ID), typed)
		},
		func(t store.RemovedTask) bool { return t.Gone && strings.ToLower(t.Title) == typed },
		func(t store.RemovedTask) bool {
			return t.Gone && typed != "" && strings.Contains(strings.ToLower(t.Title), typed)
		},
	}
	for _, matches := range tests {
		tasks := tasksIn(removals, matches)
		if len(tasks) == 1 {
			return tasks[0].ID, true, nil
		}
		if len(tasks) > 1 {
			for i := range tasks {
				tasks[i].ShortID = string(tasks[i].ID) // tasks of different removals may have the same short id
			}
			return "", false, schema.Invalid.Lookupf("task", name, "%q is ambiguous: it matches %s; use an id",
				name, nameTasks(tasks))
		}
	}
	return "", false, nil
}

// RecoverTask brings back the removed files that hold a task's changes.
func (s *Service) RecoverTask(ctx context.Context, id schema.TaskID) error {
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return err
	}
	recovered, err := s.recover(ctx, store.RemovalChoice{States: unrecovered(), Task: id})
	if err != nil {
		return err
	}
	others := tasksIn(recovered, func(task store.RemovedTask) bool { return task.ID != id })
	if len(others) > 0 {
		s.Notices.Notef("a file comes back whole, so changes to %s came back too: %s.",
			gitboard.Count(len(others), "other task"), nameTasks(others))
	}
	return nil
}

// tasksIn lists each matching task once.
func tasksIn(removals []store.Removal, matches func(store.RemovedTask) bool) []store.RemovedTask {
	var tasks []store.RemovedTask
	seen := map[schema.TaskID]bool{}
	for _, removal := range removals {
		for _, task := range removal.Tasks {
			if !seen[task.ID] && matches(task) {
				seen[task.ID] = true
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}
