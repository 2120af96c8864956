//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"kangentic/schema"
)

// generatedColumns returns the columns of layoutFile.
func generatedColumns() []schema.Column {
	layout, _, err := schema.ReadLayout([]byte(layoutFile), nil)
	check(err)
	return layout.Columns
}

// boardOf makes a repository whose one commit holds layoutFile and the events. It signs and dates them, in order.
func (b bench) boardOf(name string, events []schema.Event) (dir string) {
	now := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range events {
		now = now.Add(time.Second)
		e := &events[i]
		e.By = "Bench <bench@example.com>"
		e.Actor = schema.ActorPerson
		e.Clone = "benchmrk"
		e.At = now
		e.ID = schema.NewEventID()
	}
	dir = filepath.Join(b.root, name)
	write := func(path string, content []byte) {
		path = filepath.Join(dir, path)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, content, 0o600))
	}
	write(schema.LayoutFile, []byte(layoutFile))
	for _, content := range schema.ChangeFiles(schema.AppendEvents(nil, events)) {
		write(string(schema.NewChangePath(now, "Bench")), content)
	}
	b.run(dir, "sh", "-ec", "git init --quiet --initial-branch main && git add . && git commit --quiet --message Board")
	b.run(dir, b.binary, "status") // builds the cache
	return dir
}

// chain creates the tasks from taskID(0) on in To Do. Each waits for the one before it.
func chain(tasks int) []schema.Event {
	todo := generatedColumns()[0]
	var events []schema.Event
	for number := range tasks {
		id := taskID(number)
		events = append(events, schema.Event{
			Kind: schema.Created, Task: id, Title: fmt.Sprint("Step ", number),
			To: todo.Name, Column: todo.ID, Role: todo.Role, Order: schema.Order(fmt.Sprintf("i%06d", number)),
		})
		if number > 0 {
			events = append(events, schema.Event{Kind: schema.Linked, Task: id, After: taskID(number - 1)})
		}
	}
	return events
}

// workflowRows times a workflow of a chain. Its first task waits for one outside the workflow, so no agent starts,
// and only the work that grows with the chain is timed.
func (b bench) workflowRows(tasks int) []row {
	const name = "Chain"
	workflow := taskID(tasks + 1)
	events := append(chain(tasks+1), schema.Event{
		Kind: schema.Created, Task: workflow, Title: name,
		To: "Workflows", Column: "workflows", Role: schema.RoleWorkflow, Order: "i",
	})
	for number := 1; number <= tasks; number++ {
		events = append(events, schema.Event{Kind: schema.Enrolled, Task: taskID(number), Workflow: workflow})
	}
	dir := b.boardOf(fmt.Sprint("workflow", tasks), events)
	cancel := func(int) sample {
		took := b.run(dir, b.binary, "cancel", string(taskID(1)))
		// Each run starts from the same board.
		b.run(dir, b.binary, "discard", "--yes")
		b.run(dir, b.binary, "status")
		return took
	}
	return []row{
		{"workflow start, a chain", b.repeat(dir, "workflow", "start", name)},
		{"workflow show, a chain", b.repeat(dir, "workflow", "show", name)},
		{"workflow list, a chain", b.repeat(dir, "workflow", "list")},
		{"workflow pause, a chain", b.repeat(dir, "workflow", "pause", name)},
		{"cancel, a chain", cancel},
	}
}
