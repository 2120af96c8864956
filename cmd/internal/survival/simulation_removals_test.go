//go:build unix

package survival

import (
	"regexp"
	"slices"
	"strings"
)

// addAllAgain is the usual recipe for making git forget ignored files. The board's files are among those.
func (p *person) addAllAgain() {
	p.run("git rm -r --quiet --cached .")
	p.run("git add .")
	p.commitStaged()
}

// squashBySoftReset takes back whatever the target has gained since the branch left it.
func (p *person) squashBySoftReset() {
	if p.branch == "main" {
		p.newBranch()
		p.commitCode()
		p.syncBoard()
	}
	p.run("git reset --quiet --soft " + p.choose("main", "origin/main"))
	p.commitStaged()
}

func (p *person) revert() {
	commit := p.choose("HEAD", "HEAD~1", "HEAD~2")
	if p.has(commit + "~1") {
		p.run("git revert --no-edit --mainline 1 "+commit, "nothing to commit")
	}
}

// recoverRemoved checks that one command makes the board whole.
func (p *person) recoverRemoved() {
	p.look()
	p.run("kangentic recover")
	if announced := p.look(); len(announced) > 0 {
		p.t.Fatalf("%s has recovered, and is still told of the removal of %v", p.name, announced)
	}
	p.expectStatus("")
}

// announced returns the tasks that status names as removed.
func (p *person) announced() map[string]bool {
	type status struct{ Removals []struct{ Tasks []task } }
	tasks := map[string]bool{}
	for _, removal := range ask[status](p.clone, "status").Removals {
		for _, removed := range removal.Tasks {
			tasks[removed.ID] = true
			p.sim.announced[removed.ID] = true
		}
	}
	return tasks
}

var creation = regexp.MustCompile(`\+event: created\n\+task: "?(\w+)`)

// tasksEverOnMain asks git, and not kangentic, which tasks the history of the board branch has held.
func (p *person) tasksEverOnMain() []string {
	additions := p.git("log", "--full-history", "-m", "--patch", "--no-renames", "--diff-filter=A", "--format=",
		"main", "origin/main", "--", ".gitboard/changes")
	var tasks []string
	for _, match := range creation.FindAllStringSubmatch(additions, -1) {
		tasks = append(tasks, match[1])
	}
	return tasks
}

// mistakenRename matches the conflicts that come of git taking one change file for another one, renamed.
var mistakenRename = regexp.MustCompile(`CONFLICT \((file location|rename/delete|rename/rename|directory rename split)\)`)

// repeatWithoutRenames takes the way out that docs/reliability.md gives. Any other conflict shows again.
func (p *person) repeatWithoutRenames(line string) result {
	p.sim.mistakenRenames++
	if p.record("git rebase --abort").err != nil {
		p.must(p.record("git reset --quiet --hard"))
	}
	words := slices.Insert(strings.Fields(line), 2, "--strategy=recursive", "-X", "no-renames")
	return p.record(strings.Join(words, " "))
}
