//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"kangentic/gitboard/home"
	"kangentic/schema"
)

// readyLimit is the most that a warm `list --ready` may take of a plain `list` on the same board.
const readyLimit = 3

func (b bench) readyChainRows(tasks int) []row {
	dir := b.boardOf(fmt.Sprint("ready-chain", tasks), chain(tasks))
	return []row{
		{"list, a chain", b.repeat(dir, "list")},
		{"list --ready, a chain", b.repeat(dir, "list", "--ready")},
	}
}

// readySquashedRows times a board on which no landing is recorded, so that git must show every one.
func (b bench) readySquashedRows(branches int) []row {
	dir := b.boardOf(fmt.Sprint("ready-squashed", branches), squashedPairs(branches))
	stream := filepath.Join(b.root, "squashes")
	check(os.WriteFile(stream, squashes(branches), 0o600))
	b.run(dir, "sh", "-ec", `git fast-import --quiet <"$0" && git reset --quiet --hard && git repack -adq`, stream)
	b.run(dir, b.binary, "list", "--ready")
	cold := func(int) sample {
		clone := home.Clone{GitDir: filepath.Join(dir, ".git")}
		check(os.RemoveAll(clone.WorkCache("main")))
		check(os.RemoveAll(clone.Board().FreeTasks()))
		return b.run(dir, b.binary, "list", "--ready")
	}
	return []row{
		{"list, squashed branches", b.repeat(dir, "list")},
		{"list --ready, squashed branches", b.repeat(dir, "list", "--ready")},
		{"list --ready, squashed branches, cold", cold},
	}
}

func branchOfPair(number int) schema.Branch { return schema.Branch("step-" + taskID(2*number)) }

// squashedPairs creates pairs of tasks: one in Done with a branch, and one in To Do that waits for it.
func squashedPairs(pairs int) []schema.Event {
	columns := generatedColumns()
	create := func(number int, column schema.Column) schema.Event {
		return schema.Event{
			Kind: schema.Created, Task: taskID(number), Title: fmt.Sprint("Step ", number),
			To: column.Name, Column: column.ID, Role: column.Role, Order: schema.Order(fmt.Sprintf("i%06d", number)),
		}
	}
	var events []schema.Event
	for number := range pairs {
		done := create(2*number, columns[len(columns)-1])
		waiting := create(2*number+1, columns[0])
		events = append(events, done, waiting,
			schema.Event{Kind: schema.Branched, Task: done.Task, Branch: branchOfPair(number), Base: "main"},
			schema.Event{Kind: schema.Linked, Task: waiting.Task, After: done.Task})
	}
	return events
}

// squashes is a `git fast-import` stream. Each branch leaves main, writes a file in two commits, and is squashed.
func squashes(branches int) []byte {
	const (
		start          = 1_700_000_000
		filesInAFolder = 50
	)
	var out bytes.Buffer
	base := "refs/heads/main^0"
	for number := range branches {
		commit := func(branch schema.Branch, message, from, content string) {
			fmt.Fprintf(&out, "commit refs/heads/%s\nmark :%d\n", branch, number+1)
			fmt.Fprintf(&out, "committer Bench <bench@example.com> %d +0000\n", start+60*number)
			fmt.Fprintf(&out, "data %d\n%s\n", len(message), message)
			if from != "" {
				fmt.Fprintf(&out, "from %s\n", from)
			}
			fmt.Fprintf(&out, "M 100644 inline src/%d/%d.txt\n", number/filesInAFolder, number)
			fmt.Fprintf(&out, "data %d\n%s\n", len(content), content)
		}
		content := fmt.Sprintln("step", number)
		commit(branchOfPair(number), "Begin", base, "draft\n")
		commit(branchOfPair(number), "Finish", "", content)
		commit("main", "Squash", base, content)
		base = fmt.Sprint(":", number+1) // the last commit to take this mark was the squash
	}
	return out.Bytes()
}
