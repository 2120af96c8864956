package live

import (
	"maps"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard/watch"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/open"
	"kangentic/schema"
)

// processInputs says where changes to the background processes show, for each of their names.
func processInputs(rooms *open.Rooms) []session.Inputs {
	clone := rooms.Clone.Home.Clone
	var all []session.Inputs
	for _, name := range local.ProcessNames(clone) {
		inputs, err := session.Open(clone.Process(name)).Inputs()
		rooms.Notices.Warn(err)
		all = append(all, inputs)
	}
	return all
}

// addProcesses follows the files that tell whether a task runs a server.
func addProcesses(rooms *open.Rooms, set *watch.Set) {
	set.Folders = append(set.Folders, rooms.Clone.Home.Clone.Processes())
	for _, inputs := range processInputs(rooms) {
		set.Folders = append(set.Folders, inputs.Roll)
		set.Files = slices.AppendSeq(set.Files, maps.Values(inputs.Records))
	}
}

// tasksWithProcesses returns the tasks that have a background process with a supervisor.
func tasksWithProcesses(rooms *open.Rooms) []schema.TaskID {
	var ids []schema.TaskID
	for _, inputs := range processInputs(rooms) {
		ids = slices.AppendSeq(ids, maps.Keys(inputs.Records))
	}
	return ids
}
