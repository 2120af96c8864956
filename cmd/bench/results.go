//go:build unix

package main

import (
	"cmp"
	"fmt"
)

// checkedTasks is how many of the open tasks have a worktree, and a current result of their checks.
const checkedTasks = 10

// listWithResults holds `list` against the same board without results, in other or else in this build.
func (b bench) listWithResults(other string, runs int) {
	ours := b.install("checked", b.binary)
	theirs := b.install("unchecked", cmp.Or(other, b.binary))
	checked := ours.boardWithWorktrees()
	unchecked := theirs.boardWithWorktrees()
	ours.run(checked, ours.binary, "checks", "add", "tests", "true")
	for number := range checkedTasks {
		ours.run(checked, ours.binary, "verify", string(taskID(number)))
	}
	ours.run(checked, "sh", "-ec", `test "$("$0" list | grep -c 'checks passed')" = "$1"`, ours.binary, fmt.Sprint(checkedTasks))
	theirs.run(unchecked, theirs.binary, "list")

	pairs := alternate(ours.repeat(checked, "list"), theirs.repeat(unchecked, "list"), runs)
	printComparison("list, cards with current results", pairs)
	middle := medians(pairs)
	fmt.Printf("  The limit of %.1f: %s. Each of the %d results, over %d files, adds %.1f ms.\n",
		listLimit, outcomeOf(middle.ratio(), listLimit),
		checkedTasks, crowdFiles, milliseconds(middle.ours-middle.other)/checkedTasks)
}

// boardWithWorktrees has an agent that ends at once start on some of the tasks.
func (b bench) boardWithWorktrees() string {
	dir := b.crowdedBoard(crowds[0])
	b.run(dir, b.binary, "config", "set", "--global", "agent.custom.brief", `["true"]`)
	for number := range checkedTasks {
		b.run(dir, b.binary, "spawn", string(taskID(number)), "--agent", "brief")
	}
	return dir
}
