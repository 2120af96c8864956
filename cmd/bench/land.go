//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	landRepositoryFiles = 10_000
	landChangedFiles    = 5
	landTarget          = 500 * time.Millisecond
)

// landLayout has a check that does nothing, so that all the time is the landing's own.
const landLayout = `{"version": 1, "boardBranch": "main", "checks": [{"name": "nothing", "command": "true"}],
  "columns": [{"name": "To Do", "role": "todo"}, {"name": "Executing"}, {"name": "Done", "role": "done"}]}
`

// landing times whole `land` commands, each for a task with a worktree of its own.
func (b bench) landing(runs int) {
	dir := largeProject(b)
	tasks := 0
	landNext := func(via string) sample {
		tasks++
		return b.run(dir, b.binary, "land", finishedTask(b, dir, tasks), via)
	}
	cold := landNext("--local")
	var local, pushed []sample
	for range runs {
		local = append(local, landNext("--local"))
		pushed = append(pushed, landNext("--push"))
	}
	fmt.Printf("In a repository of %d files, the first landing takes %d ms.\n", landRepositoryFiles, cold.wall.Milliseconds())
	printLanding("land", local)
	printLanding("land --push", pushed)
	awaitOnlyScratch(dir)
}

func printLanding(command string, samples []sample) {
	took := summarize(samples).wall
	outcome := "holds"
	if took > landTarget {
		outcome = "MISSED"
	}
	fmt.Printf("After that, `%s` takes %d ms (median). The target is %d ms: %s\n",
		command, took.Milliseconds(), landTarget.Milliseconds(), outcome)
}

// largeProject returns a clone with a remote and approved checks.
func largeProject(b bench) string {
	b.run(b.root, "git", "init", "--quiet", "--bare", "land.git")
	dir := b.clone("land.git", "land")
	for file := range landRepositoryFiles {
		writeSmallSource(dir, file, 0)
	}
	check(os.WriteFile(filepath.Join(dir, "kangentic.json"), []byte(landLayout), 0o644))
	b.run(dir, "git", "add", "--all")
	b.run(dir, "git", "-c", "gc.auto=0", "commit", "--quiet", "--message", "Start the project")
	b.run(dir, "git", "gc", "--quiet")
	b.run(dir, "git", "push", "--quiet", "--set-upstream", "origin", "main")
	b.run(dir, b.binary, "apply", "--yes")
	b.run(dir, b.binary, "config", "set", "agent.custom.ends", `["true"]`)
	b.run(dir, b.binary, "config", "set", "agent.default", "ends")
	return dir
}

// finishedTask returns the id of a task that has one commit, and whose agent has ended.
func finishedTask(b bench, dir string, number int) string {
	awaitOnlyScratch(dir)
	id, worktree := startTask(b, dir, fmt.Sprint("Change ", number))
	for file := range landChangedFiles {
		writeSmallSource(worktree, (number*landChangedFiles+file)%landRepositoryFiles, number)
	}
	b.run(worktree, "git", "commit", "--quiet", "--all", "--message", "Change the code")
	return id
}

// startTask returns once the task's worktree is like one that has been in use.
func startTask(b bench, dir, title string) (id, worktree string) {
	add := exec.Command(b.binary, "add", title, "--column", "executing", "--json")
	add.Dir = dir
	add.Env = b.env
	add.Stderr = os.Stderr
	output, err := add.Output()
	check(err)
	var task struct{ ID, Worktree string }
	check(json.Unmarshal(output, &task))
	// Git reads every file again that is as new as the index.
	time.Sleep(time.Second)
	b.run(task.Worktree, "git", "status")
	return task.ID, task.Worktree
}

// awaitOnlyScratch waits until the worktree of the task before has been deleted, which goes on in the background.
func awaitOnlyScratch(dir string) {
	for range time.Tick(20 * time.Millisecond) {
		if left, _ := os.ReadDir(dir + ".worktrees"); len(left) <= 1 { // there is no folder before the first task
			return
		}
	}
}

func writeSmallSource(dir string, file, version int) {
	path := filepath.Join(dir, fmt.Sprintf("part%03d", file%500), fmt.Sprintf("file%04d.go", file))
	var text []byte
	for line := range 40 {
		text = fmt.Appendln(text, sourceLine(file, line, fmt.Sprint("version ", version)))
	}
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, text, 0o644))
}
