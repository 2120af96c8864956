//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// peerBoard writes the same tasks as a Backlog.md project, with its look at other branches and remotes switched off.
func (b bench) peerBoard(tasks int) string {
	dir := filepath.Join(b.root, fmt.Sprint("peer", tasks))
	check(os.MkdirAll(filepath.Join(dir, "backlog", "tasks"), 0o700))
	check(os.WriteFile(filepath.Join(dir, "backlog", "config.yml"), []byte(peerConfig), 0o600))
	layout, _, err := schema.ReadLayout([]byte(layoutFile), nil)
	check(err)
	random := newRandom()
	for number := range tasks {
		events := life(random, layout.Columns, number)
		created := events[0]
		last := events[len(events)-1]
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
		text := fmt.Sprintf("---\nid: TASK-%d\ntitle: %s\nstatus: %s\ncreated_date: '2024-01-01 00:00'\n%s---\n\n## Description\n\n%s\n\n## Implementation Notes\n\n%s",
			number+1, created.Title, last.To, fields, created.Description, notes)
		name := fmt.Sprintf("task-%d - %s.md", number+1, strings.ReplaceAll(created.Title, " ", "-"))
		check(os.WriteFile(filepath.Join(dir, "backlog", "tasks", name), []byte(text), 0o600))
	}
	b.run(dir, "sh", "-c", "git init --quiet && git add . && git commit --quiet --message Board")
	return dir
}

// peerCommand runs it with no network at all.
func peerCommand(binary string, c command, run, tasks int) []string {
	task := fmt.Sprint("TASK-", run*7%tasks+1)
	return slices.Concat([]string{"unshare", "--map-root-user", "--net", binary}, map[command][]string{
		list: {"task", "list"}, show: {"task", "view", task}, add: {"task", "create", fmt.Sprint("Added task ", run)},
		move: {"task", "edit", task, "--status", idleColumn}, search: {"search", words[3] + " " + words[17]},
	}[c], []string{"--plain"})
}
