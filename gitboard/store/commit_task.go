package store

import (
	"slices"

	"kangentic/schema"
)

// NamedTask is a task that some events are about.
type NamedTask struct {
	ID    schema.TaskID `json:"id"`
	Title string        `json:"title"`
}

// tasksOf lists the tasks in the order of their first events.
func tasksOf(events []schema.Event) []NamedTask {
	tasks := []NamedTask{} // never nil, so that JSON has a list
	seen := map[schema.TaskID]bool{}
	for i := range events {
		if e := &events[i]; !seen[e.Task] {
			seen[e.Task] = true
			tasks = append(tasks, NamedTask{ID: e.Task, Title: e.Title})
		}
	}
	return tasks
}

// changeFilesApart is schema.ChangeFiles, with no file that mixes the task's events with others. The events stay in
// their order, by which undo finds the last command.
func changeFilesApart(documents []byte, task schema.TaskID) [][]byte {
	if task == "" {
		return schema.ChangeFiles(documents)
	}
	events, err := schema.ReadEvents(documents)
	if err != nil {
		return schema.ChangeFiles(documents)
	}
	var files [][]byte
	for len(events) > 0 {
		isTasks := events[0].Task == task
		end := slices.IndexFunc(events, func(e schema.Event) bool { return (e.Task == task) != isTasks })
		if end < 0 {
			end = len(events)
		}
		files = append(files, schema.ChangeFiles(schema.AppendEvents(nil, events[:end]))...)
		events = events[end:]
	}
	return files
}

// leavesOut reports whether a commit of one task alone leaves out a change file, and counts what stays behind.
func (b *batch) leavesOut(events []schema.Event, task schema.TaskID) bool {
	own := 0
	for i := range events {
		if events[i].Task == task {
			own++
		}
	}
	if own > 0 && own == len(events) {
		return false
	}
	b.ofOtherTasks += len(events) - own
	b.mixedIn += own
	return true
}
