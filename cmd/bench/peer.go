//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kangentic/schema"
)

const peerConfig = `project_name: "bench"
default_status: "To Do"
statuses: ["To Do", "Planning", "Executing", "Code Review", "Testing", "Parked", "Done"]
labels: []
remote_operations: false
auto_commit: false
check_active_branches: false
task_prefix: "task"
`

// peerBoard writes the same tasks as a Backlog.md project, which does not look at other branches or remotes.
func (b bench) peerBoard(tasks int) string {
	dir := filepath.Join(b.root, fmt.Sprint("peer", tasks))
	check(os.MkdirAll(filepath.Join(dir, "backlog", "tasks"), 0o700))
	check(os.WriteFile(filepath.Join(dir, "backlog", "config.yml"), []byte(peerConfig), 0o600))
	layout, _, err := schema.ReadLayout([]byte(layoutFile), nil)
	check(err)
	random := newRandom()
	for number := range tasks {
		events := life(random, layout.Columns, number)
		name := fmt.Sprintf("task-%d - %s.md", number+1, strings.ReplaceAll(events[0].Title, " ", "-"))
		check(os.WriteFile(filepath.Join(dir, "backlog", "tasks", name), []byte(peerTask(number, events)), 0o600))
	}
	b.run(dir, "sh", "-c", "git init --quiet && git add . && git commit --quiet --message Board")
	return dir
}

const peerTaskFormat = `---
id: TASK-%d
title: %s
status: %s
created_date: '2024-01-01 00:00'
%s---

## Description

%s

## Implementation Notes

%s`

// peerTask is a task's file. Backlog.md counts its tasks from 1.
func peerTask(number int, events []schema.Event) string {
	fields := ""
	notes := ""
	for _, e := range events {
		switch {
		case e.Kind == schema.Labeled:
			fields += fmt.Sprintf("labels: [%s]\n", e.Labels[0])
		case e.Kind == schema.Assigned:
			fields += fmt.Sprintf("assignee: [%s]\n", e.Assignee)
		case e.Kind == schema.Linked:
			fields += fmt.Sprintf("dependencies: [TASK-%d]\n", number)
		case e.Kind == schema.Prioritized && e.Priority != schema.PriorityNone:
			fields += fmt.Sprintf("priority: %s\n", strings.Replace(string(e.Priority), "urgent", "high", 1))
		case e.Kind == schema.Commented:
			notes += e.Text + "\n"
		}
	}
	created := events[0]
	lastMove := events[len(events)-1]
	return fmt.Sprintf(peerTaskFormat, number+1, created.Title, lastMove.To, fields, created.Description, notes)
}

// peerCommand runs Backlog.md with no network at all.
func (b bench) peerCommand(dir, binary string, c command, tasks int) measure {
	return func(run int) sample {
		task := fmt.Sprint("TASK-", taskOfRun(run, tasks)+1)
		args := []string{"--map-root-user", "--net", binary}
		switch c {
		case list:
			args = append(args, "task", "list")
		case show:
			args = append(args, "task", "view", task)
		case add:
			args = append(args, "task", "create", fmt.Sprint("Added task ", run))
		case move:
			args = append(args, "task", "edit", task, "--status", idleColumn)
		case search:
			args = append(args, "search", words[3]+" "+words[17])
		}
		args = append(args, "--plain")
		return b.run(dir, "unshare", args...)
	}
}
