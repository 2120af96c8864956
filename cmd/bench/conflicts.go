//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/schema"
)

const (
	openTasks = 50
	// marksLimit is the most that may pass from a commit until a live board shows its conflicts.
	marksLimit = time.Second
	// listLimit is the most that `list` may take of the time of a build that marks no conflicts.
	listLimit = 1.2
	// crowdFiles is the size of the repository.
	crowdFiles = 10_000
	// sharedLines is how many lines of the shared file each task has to itself.
	sharedLines = 5
)

// crowd is a way in which the open tasks' changes lie to each other.
type crowd struct {
	name string
	// file is the one that a task changes, and line the line in it.
	file func(task int) string
	line func(task int) int
}

func ownFile(task int) string { return fmt.Sprintf("own/%d.txt", task) }
func sharedFile(int) string   { return "shared.txt" }
func ownLine(task int) int    { return sharedLines * task }
func firstLine(int) int       { return 0 }

var crowds = []crowd{
	{name: "own files", file: ownFile, line: firstLine},
	{name: "one file", file: sharedFile, line: ownLine},
	{name: "one line", file: sharedFile, line: firstLine},
}

// conflicts times the conflict marks on boards with 50 open tasks. other is a build to hold `list` against, or empty.
func (b bench) conflicts(other string, runs int) {
	for _, c := range crowds {
		dir := b.crowdedBoard(c)
		cache := filepath.Dir(home.Clone{GitDir: filepath.Join(dir, ".git")}.WorkCache("main"))
		check(os.RemoveAll(cache))
		cold := b.run(dir, b.binary, "list").wall
		fmt.Printf("%d tasks, %s: the first list takes %d ms.\n", openTasks, c.name, cold.Milliseconds())
		b.timeMarks(dir, runs)
	}
	fmt.Printf(rowFormat, "work", "runs", "ms", "other ms", "ratio", "95% interval", "")
	if other != "" {
		b.listWithMarks(other, runs)
	}
	b.listWithResults(other, runs)
}

func (b bench) listWithMarks(other string, runs int) {
	ours := b.install("a", b.binary)
	theirs := b.install("b", other)
	for _, c := range crowds {
		pairs := alternate(ours.crowdedList(c), theirs.crowdedList(c), runs)
		printComparison("list, "+c.name, pairs)
		fmt.Printf("  The limit of %.1f: %s.\n", listLimit, outcomeOf(medians(pairs).ratio(), listLimit))
	}
}

func (b bench) crowdedList(c crowd) measure {
	dir := b.crowdedBoard(c)
	b.run(dir, b.binary, "list")
	return b.repeat(dir, "list")
}

// markOfA matches a card's badge for a conflict in the file named a.
var markOfA = regexp.MustCompile(`: a\b`)

// timeMarks times from the start of a commit until an open live board has marked the first card, which the commit
// gives a new conflict. The commit is that of another task, and then one of the base.
func (b bench) timeMarks(dir string, runs int) {
	terminal, _ := b.openLiveBoard(dir)
	defer terminal.Close()
	for _, on := range []schema.Branch{branchOfTask(openTasks - 1), "main"} {
		var times []time.Duration
		start := b.revision(dir, on)
		for run := range runs {
			// Only the first task has added this file, so a commit that adds it too conflicts with that task alone.
			stream := filepath.Join(b.root, "commit")
			commit := commitOf(on, start, "a", fmt.Sprintln("run", run))
			check(os.WriteFile(stream, []byte(commit), 0o600))
			began := time.Now()
			b.run(dir, "sh", "-c", `git fast-import --quiet <"$0"`, stream)
			_, err := terminal.Await(markOfA.MatchString)
			check(err)
			times = append(times, time.Since(began))

			b.run(dir, "git", "update-ref", "refs/heads/"+string(on), start)
			_, err = terminal.Await(func(screen string) bool { return !markOfA.MatchString(screen) })
			check(err)
		}
		took := median(times)
		fmt.Printf("  A commit on %s is marked after %d ms: %s.\n",
			on, took.Milliseconds(), outcomeOf(took.Seconds(), marksLimit.Seconds()))
	}
}

func (b bench) revision(dir string, branch schema.Branch) string {
	hash, err := os.ReadFile(filepath.Join(dir, ".git", "refs", "heads", string(branch)))
	check(err)
	return strings.TrimSpace(string(hash))
}

func branchOfTask(number int) schema.Branch { return schema.Branch("work-" + taskID(number)) }

// crowdedBoard makes a repository in which each open task has a branch with one commit.
func (b bench) crowdedBoard(c crowd) string {
	column := generatedColumns()[1]
	var events []schema.Event
	for number := range openTasks {
		id := taskID(number)
		events = append(events,
			schema.Event{
				Kind: schema.Created, Task: id, Title: fmt.Sprint("Work ", number),
				To: column.Name, Column: column.ID, Order: schema.Order(fmt.Sprintf("i%06d", number+1)),
			},
			schema.Event{Kind: schema.Branched, Task: id, Branch: branchOfTask(number), Base: "main"})
	}
	dir := b.boardOf("crowd-"+strings.ReplaceAll(c.name, " ", "-"), events)
	stream := filepath.Join(b.root, "crowd")
	check(os.WriteFile(stream, crowdHistory(c), 0o600))
	b.run(dir, "sh", "-ec", `git fast-import --quiet <"$0" && git reset --quiet --hard && git repack -adq`, stream)
	return dir
}

// crowdHistory is a `git fast-import` stream.
func crowdHistory(c crowd) []byte {
	const filesInAFolder = 100
	var out bytes.Buffer
	out.WriteString(commitOf("main", "refs/heads/main^0", "shared.txt", linesWith(-1, "")))
	for number := range crowdFiles {
		out.WriteString(fileOf(fmt.Sprintf("src/%d/%d.txt", number/filesInAFolder, number), fmt.Sprintln(number)))
	}
	for number := range openTasks {
		content := linesWith(c.line(number), fmt.Sprint("task ", number))
		out.WriteString(commitOf(branchOfTask(number), "refs/heads/main", c.file(number), content))
		if number == 0 {
			out.WriteString(fileOf("a", "the first task's\n"))
		}
	}
	return out.Bytes()
}

// linesWith is the shared file, with one line changed.
func linesWith(changed int, text string) string {
	var lines strings.Builder
	for line := range sharedLines * openTasks {
		if line == changed {
			fmt.Fprintln(&lines, text)
		} else {
			fmt.Fprintln(&lines, "line", line)
		}
	}
	return lines.String()
}

func commitOf(branch schema.Branch, parent, path, content string) string {
	header := "commit refs/heads/%s\ncommitter Bench <bench@example.com> %d +0000\ndata 4\nWork\nfrom %s\n"
	return fmt.Sprintf(header, branch, time.Now().Unix(), parent) + fileOf(path, content)
}

func fileOf(path, content string) string {
	return fmt.Sprintf("M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
}
