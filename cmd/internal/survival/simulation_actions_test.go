//go:build unix

package survival

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// actions are the steps of a simulation. Each leaves the checkout clean, and no two commits of code touch
// one file, so only the board could make git refuse or conflict.
var actions = []struct {
	weight int
	do     func(*person)
}{
	{8, (*person).addTask},
	{14, (*person).changeTask},
	{10, (*person).commitBoard},
	{6, (*person).syncBoard},
	{5, (*person).commitCode},
	{8, (*person).push},
	{2, (*person).forcePush},
	{10, (*person).pull},
	{2, (*person).fetch},
	{4, (*person).newBranch},
	{8, (*person).switchBranch},
	{2, (*person).deleteBranch},
	{4, (*person).landOnHost},
	{3, (*person).landHere},
	{3, (*person).cherryPick},
	{2, (*person).amend},
	{2, (*person).stash},
	{2, (*person).clean},
	{6, (*person).reset},
	{1, (*person).collectGarbage},
	{2, (*person).renameBranch},
	{2, (*person).addAllAgain},
	{2, (*person).squashBySoftReset},
	{2, (*person).revert},
	{4, (*person).recoverRemoved},
	{1, (*person).startNextMonth},
	{1, (*person).moveFolder},
	{1, (*person).copyFolder},
}

const detached = "HEAD"

func (p *person) choose(choices ...string) string { return pick(p.sim.random, choices...) }

func (p *person) addTask() {
	title := p.unique("task")
	flags := ""
	if p.sim.oneIn(5) {
		content := p.unique("attachment")
		p.write("../attachment", content+"\n")
		p.sim.attachments = append(p.sim.attachments, content)
		flags = " --attach ../attachment"
	}
	output := p.must(p.record("kangentic add --json " + title + flags))
	var added task
	check(p.t, json.Unmarshal([]byte(output), &added))
	p.acknowledge(added.ID, "created", title)
	if flags != "" {
		p.acknowledge(added.ID, "attached", "")
	}
	p.sim.tasks = append(p.sim.tasks, added.ID)
	p.seen[added.ID] = true
}

func (p *person) changeTask() {
	known := slices.DeleteFunc(slices.Clone(p.sim.tasks), func(id string) bool { return !p.seen[id] })
	if len(known) == 0 {
		p.addTask()
		return
	}
	id := p.choose(known[max(len(known)-6, 0):]...) // few, so that people collide
	event := p.choose("commented", "retitled", "moved")
	value := p.unique("text")
	var command string
	switch event {
	case "commented":
		command = "kangentic comment %s %s"
	case "retitled":
		command = "kangentic edit %s --title %s"
	case "moved":
		command = "kangentic move %s %s"
		value = p.choose("Ready", "Review", "Done")
	}
	r := p.record(fmt.Sprintf(command, id, value))
	if r.err != nil && r.says("no task") { // it came with a branch that has since been left or rewritten
		p.look()
		return
	}
	output := p.must(r)
	if !strings.Contains(output, "already in") {
		p.acknowledge(id, event, value)
	}
}

func (p *person) commitBoard() {
	p.run("kangentic commit"+p.choose("", "", "", " --all"), "HEAD is detached")
	p.expectStatus("")
}

func (p *person) syncBoard() {
	p.run("kangentic sync" + p.choose("", "", "", " --all", " --branch proposal-"+p.name))
	p.expectStatus("")
}

func (p *person) stageCode() {
	name := p.unique("code")
	p.write(name, name+"\n")
	p.run("git add --all")
}

func (p *person) commitCode() {
	p.stageCode()
	p.commitStaged()
}

func (p *person) commitStaged() {
	p.run("git commit --quiet --message "+p.unique("commit"), "nothing to commit")
}

func (p *person) amend() {
	if p.git("rev-list", "--count", "HEAD") != "1" {
		p.stageCode()
		p.run("git commit --quiet --amend --allow-empty --no-edit")
	}
}

func (p *person) push() {
	if p.branch != detached {
		p.run("git push --quiet origin "+p.branch, "(fetch first)", "(non-fast-forward)")
	}
}

func (p *person) forcePush() {
	if p.branch != detached {
		p.run("git push --quiet --force origin " + p.branch)
	}
}

func (p *person) fetch() { p.run("git fetch --quiet --prune") }

func (p *person) pull() {
	style := p.choose("--no-rebase", "--no-rebase --no-ff", "--rebase", "--rebase=merges",
		"--rebase --autostash", "--ff-only", "--no-rebase --squash")
	pulled := p.run("git pull --quiet "+style+" origin main", "Not possible to fast-forward")
	if pulled && strings.HasSuffix(style, "--squash") {
		p.commitStaged()
	}
}

func (p *person) branches(patterns ...string) []string {
	args := append([]string{"for-each-ref", "--format=%(refname:lstrip=2)"}, patterns...)
	names := strings.Fields(p.git(args...))
	return slices.DeleteFunc(names, func(name string) bool { return name == "origin/HEAD" })
}

func (p *person) anyBranch() string { return p.choose(p.branches("refs/heads", "refs/remotes")...) }

func (p *person) newBranch() {
	p.branch = p.unique("topic")
	p.run("git switch --quiet --no-track --create " + p.branch + " " + p.choose("HEAD", "main", "origin/main"))
}

func (p *person) switchBranch() {
	target := p.choose("main", p.anyBranch())
	if p.sim.oneIn(10) {
		p.branch = detached
		p.run("git switch --quiet --detach " + target)
		return
	}
	p.branch = strings.TrimPrefix(target, "origin/")
	p.run("git switch --quiet " + p.branch)
}

func (p *person) deleteBranch() {
	name := p.choose(p.branches("refs/heads")...)
	if name == "main" {
		return
	}
	if name == p.branch {
		p.branch = "main"
		p.run("git switch --quiet main")
	}
	p.run("git branch --quiet -D " + name)
}

// land brings a branch into main, in one of the three ways that a host offers.
func (p *person) land(branch string) {
	p.branch = "main"
	switch p.choose("merge", "squash", "rebase") {
	case "merge":
		p.run("git switch --quiet main")
		p.run("git merge --quiet --no-ff " + branch)
	case "squash":
		p.run("git switch --quiet main")
		p.run("git merge --quiet --squash " + branch)
		p.commitStaged()
	case "rebase":
		p.run("git switch --quiet --detach " + branch)
		p.run("git rebase --quiet main")
		p.run("git switch --quiet --force-create main")
	}
}

func (p *person) landHere() { p.land(p.anyBranch()) }

// landOnHost merges a pull request where kangentic has never run.
func (p *person) landOnHost() {
	p.push()
	host := p.sim.host
	host.fetch()
	branch := host.choose(host.branches("refs/remotes")...)
	if branch == "origin/main" {
		return
	}
	host.run("git reset --quiet --hard origin/main")
	host.land(branch)
	host.run("git push --quiet origin main" + host.choose("", " :"+strings.TrimPrefix(branch, "origin/")))
}

func (p *person) cherryPick() {
	commit := p.anyBranch() + p.choose("", "~1", "~2")
	if p.has(commit + "~1") {
		p.run("git cherry-pick --mainline 1 --keep-redundant-commits " + commit)
	}
}

func (p *person) has(revision string) bool {
	return p.try("git", "rev-parse", "--quiet", "--verify", revision).err == nil
}

func (p *person) renameBranch() {
	name := p.choose(p.branches("refs/heads")...)
	if name == "main" {
		return
	}
	renamed := p.unique("topic")
	p.run("git branch --move " + name + " " + renamed)
	if p.branch == name {
		p.branch = renamed
	}
}

func (p *person) stash() {
	p.write("README.md", "Work in progress\n")
	p.write("scratch", "Untracked\n")
	p.run("git stash --quiet " + p.choose("--include-untracked", "--all"))
	if p.sim.oneIn(2) {
		p.syncBoard()
	}
	p.run("git stash drop --quiet")
}

func (p *person) clean() { p.run("git clean -fdxq") }

func (p *person) reset() {
	mode := p.choose("--soft", "--mixed", "--hard", "--keep", "--merge")
	target := p.choose("HEAD~1", "HEAD~2")
	keepsFiles := mode == "--soft" || mode == "--mixed"
	if !keepsFiles && p.sim.oneIn(2) {
		target = p.anyBranch()
	}
	if !p.has(target) {
		return
	}
	p.run("git reset --quiet " + mode + " " + target)
	if !keepsFiles {
		return
	}
	left := p.git("ls-files", "--others", "--exclude-standard", "--", ".gitboard")
	if mode == "--mixed" && left != "" {
		p.t.Fatalf("files that a reset left would block a pull:\n%s", left)
	}
	if p.sim.oneIn(3) {
		p.run("kangentic commit", "HEAD is detached")
	}
	if p.sim.oneIn(2) {
		p.commitCode()
	} else {
		p.run("git stash --quiet --include-untracked")
	}
}

func (p *person) collectGarbage() {
	if p.sim.oneIn(4) {
		p.remote.git("gc", "--quiet", "--prune=now")
	}
	p.run("git reflog expire --expire=now --all")
	p.run("git gc --quiet --prune=now")
}
