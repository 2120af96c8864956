//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"kangentic/schema"
)

const (
	tasksPerCommit = 10
	idleColumn     = "Parked"
	layoutFile     = `{"version": 1, "boardBranch": "main", "columns": [
  {"name": "To Do", "role": "todo"}, {"name": "Planning"}, {"name": "Executing"}, {"name": "Code Review"},
  {"name": "Testing"}, {"name": "Parked", "autoSpawn": false}, {"name": "Done", "role": "done"}]}`
)

// words is the vocabulary of the generated tasks.
var words = makeWords()

func makeWords() []string {
	stems := strings.Fields("cache socket login parser render queue token index schema worker")
	endings := strings.Fields("s ed ing er less able like ward wise ful ish ly age ate ive ize ory ous ment ness")
	var made []string
	for _, stem := range stems {
		for _, ending := range endings {
			made = append(made, stem+ending)
		}
	}
	return made
}

// taskID scatters task numbers over the ids without repeating one.
func taskID(number int) schema.TaskID {
	return schema.TaskID(fmt.Sprintf("%08x", uint32(number+1)*2654435761))
}

// newRandom gives us and the peer the same tasks.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// writeHistory writes a board as a `git fast-import` stream: one change file a commit.
func writeHistory(to io.Writer, tasks int) error {
	layout, _, err := schema.ReadLayout([]byte(layoutFile), nil)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(to)
	random := newRandom()
	now := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	commit := func(path string, content []byte) {
		fmt.Fprintf(out, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\n", now.Unix())
		fmt.Fprintf(out, "data 6\nBoard\nM 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	commit(schema.LayoutFile, []byte(layoutFile))
	var documents []byte
	for number := range tasks {
		events := life(random, layout.Columns, number)
		for i := range events {
			now = now.Add(90 * time.Second)
			e := &events[i]
			e.Task = taskID(number)
			e.Title = events[0].Title
			e.Order = schema.Order(fmt.Sprintf("i%06d", number))
			e.By = "Bench <bench@example.com>"
			e.Actor = schema.ActorPerson
			e.Clone = "benchmrk"
			e.At = now
			e.ID = schema.NewEventID()
		}
		documents = schema.AppendEvents(documents, events)
		if (number+1)%tasksPerCommit == 0 || number+1 == tasks {
			commit(string(schema.NewChangePath(now, "Bench")), schema.ChangeFiles(documents)[0])
			documents = nil
		}
	}
	return out.Flush()
}

// life is a task's ten events. Tasks end up spread evenly over all columns but Parked, so `list` prints five in six.
// The order in which it draws from random decides the text of every task.
func life(random *rand.Rand, columns []schema.Column, number int) []schema.Event {
	text := func(length int) string {
		picked := make([]string, length)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	// These are positions in layoutFile.
	const (
		todo = iota
		planning
		executing
		review
		testing
		parked
		done
	)
	lastColumns := []int{todo, planning, executing, review, testing, done}
	move := func(from, to int) schema.Event {
		return schema.Event{
			Kind:       schema.Moved,
			From:       columns[from].Name,
			FromColumn: columns[from].ID,
			To:         columns[to].Name,
			Column:     columns[to].ID,
			Role:       columns[to].Role,
		}
	}
	link := schema.Event{Kind: schema.Assigned, Assignee: "bench"}
	if number%10 == 9 {
		link = schema.Event{Kind: schema.Linked, After: taskID(number - 1)}
	}
	return []schema.Event{
		{
			Kind:        schema.Created,
			Title:       text(5),
			Description: text(18) + "\n\n" + text(18),
			To:          columns[todo].Name,
			Column:      columns[todo].ID,
			Role:        columns[todo].Role,
		},
		{Kind: schema.Labeled, Labels: []schema.Label{schema.Label(text(1))}},
		{Kind: schema.Prioritized, Priority: schema.Priorities()[number%5]},
		link,
		move(todo, planning),
		{Kind: schema.Commented, Text: text(12)},
		move(planning, executing),
		{Kind: schema.Commented, Text: text(12)},
		move(executing, parked),
		move(parked, lastColumns[number%len(lastColumns)]),
	}
}
