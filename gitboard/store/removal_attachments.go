package store

import (
	"path"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// attachers holds, for each attachment, an event for each task that has it.
type attachers map[schema.ContentHash][]schema.Event

func (a attachers) add(task *gitboard.Task) {
	for _, attachment := range task.Attachments {
		e := schema.Event{Kind: schema.Attached, Task: task.ID, Title: task.Title, Content: attachment.Content}
		a[attachment.Content] = append(a[attachment.Content], e)
	}
}

// inUse returns the attachments that a task has, or that went together with a change file which names them.
// Without the board to look at, all count.
func (d *describer) inUse(attachments []loss, changes []lostFile) []lostFile {
	if len(attachments) == 0 {
		return nil
	}
	tasks := d.findAttachers(changes)
	named := namedByCommit(changes)
	var files []lostFile
	for _, l := range attachments {
		content := schema.ContentHash(path.Base(l.Path))
		events := slices.Concat(tasks[content], named[l.By.Hash][content])
		if len(events) > 0 || d.view.cache == nil {
			files = append(files, lostFile{loss: l, events: events})
		}
	}
	return files
}

// findAttachers sees the tasks as they are with the lost events. It folds every task, so it is only for when an
// attachment is lost.
func (d *describer) findAttachers(changes []lostFile) attachers {
	found := attachers{}
	lost := eventsByTask(changes)
	for id, events := range lost {
		if task := gitboard.Fold(slices.Concat(d.keptEvents(id), events)); task != nil {
			found.add(task)
		}
	}
	if d.view.cache == nil {
		return found
	}
	board := d.view.board()
	for id := range board.IDs("") {
		if task := board.Task(id); lost[id] == nil && !task.Deleted {
			found.add(task)
		}
	}
	return found
}

// namedByCommit returns the lost events that attach something, by the commit that removed them.
func namedByCommit(changes []lostFile) map[repo.Hash]attachers {
	named := map[repo.Hash]attachers{}
	for _, file := range changes {
		if named[file.By.Hash] == nil {
			named[file.By.Hash] = attachers{}
		}
		for _, e := range file.events {
			if e.Kind == schema.Attached {
				named[file.By.Hash][e.Content] = append(named[file.By.Hash][e.Content], e)
			}
		}
	}
	return named
}
