//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The repository of the diff's benchmark, and the part of it that the task changes.
const (
	diffRepositoryFiles = 2000
	diffChangedFiles    = 100
	diffFileLines       = 400
	// Every fourth line is replaced, which makes 200 changed lines in each file, and 20,000 in all.
	diffLineStep = 4
)

// diffView times the live board's diff at 160×48, from the key up to the moment that a terminal emulator shows code.
func (b bench) diffView(runs int) {
	dir, worktree := b.changedTask()
	uncommitted := b.timeDiffView(dir, runs)
	b.run(worktree, "git", "commit", "--quiet", "--all", "--message", "Change the code")
	committed := b.timeDiffView(dir, runs)
	fmt.Printf("The diff view opens 20,000 changed lines in %d files (medians): committed %d ms, uncommitted %d ms. "+
		"The target is 200 ms.\n", diffChangedFiles, committed.wall.Milliseconds(), uncommitted.wall.Milliseconds())
}

// timeDiffView starts the board afresh for each run, so that no run gains by the one before.
func (b bench) timeDiffView(dir string, runs int) sample {
	var samples []sample
	for range runs {
		terminal, _ := b.openLiveBoard(dir)
		began := time.Now()
		check(terminal.Type("D"))
		awaitText(terminal, "+"+sourceLine(0, 0, "changed"))
		samples = append(samples, sample{wall: time.Since(began)})
		awaitText(terminal, "+10000 -10000")
		terminal.Close()
		_ = terminal.Cmd.Wait() // it was killed, and must be gone before the next run starts
	}
	return summarize(samples)
}

// changedTask returns a repository with one task, and that task's worktree, in which the change is not committed.
func (b bench) changedTask() (dir, worktree string) {
	dir = filepath.Join(b.root, "diff")
	b.run(b.root, "git", "init", "--quiet", dir)
	for file := range diffRepositoryFiles {
		writeSource(dir, file, "first")
	}
	b.run(dir, b.binary, "init")
	b.run(dir, "git", "add", "--all")
	b.run(dir, "git", "commit", "--quiet", "--message", "Start the project")
	b.run(dir, "git", "gc", "--quiet")
	b.run(dir, b.binary, "config", "set", "agent.custom.ends", `["true"]`)
	b.run(dir, b.binary, "config", "set", "agent.default", "ends")

	_, worktree = startTask(b, dir, "Change the code")
	for file := range diffChangedFiles {
		writeSource(worktree, file, "changed")
	}
	return dir, worktree
}

func writeSource(dir string, file int, version string) {
	var text strings.Builder
	for line := range diffFileLines {
		word := "first"
		if line%diffLineStep == 0 {
			word = version
		}
		text.WriteString(sourceLine(file, line, word) + "\n")
	}
	path := filepath.Join(dir, fmt.Sprintf("part%02d", file%40), fmt.Sprintf("file%04d.go", file))
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text.String()), 0o644))
}

func sourceLine(file, line int, word string) string {
	return fmt.Sprintf("var value%d = compute(%d, %q, options.Limit)", line, file, word)
}
