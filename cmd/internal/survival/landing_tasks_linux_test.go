package survival

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const checkedLayout = `{"version": 1, "boardBranch": "main",
  "checks": [{"name": "tests", "command": "sh check.sh"}],
  "columns": [{"name": "To Do", "role": "todo"}, {"name": "Executing"}, {"name": "Done", "role": "done"}]
}
`

// checkScript fails on a broken file, and on two claims to one thing. faultIn is the same rule, without the product.
const checkScript = `if grep BROKEN *.txt; then exit 1; fi
twice=$(ls | sed -n 's/^claim-\(.*\)-by-.*/\1/p' | sort | uniq -d)
[ -z "$twice" ]
`

// faultIn says why a commit fails the checks, from git's objects alone. It is empty for one that passes.
func (c *clone) faultIn(commit string) string {
	c.t.Helper()
	if r := c.try("git", "grep", "BROKEN", commit, "--", "*.txt"); r.stdout != "" {
		return r.stdout
	}
	claimed := map[string]bool{}
	for _, name := range c.filesIn(commit) {
		thing, _, isClaim := strings.Cut(name, "-by-")
		if isClaim && claimed[thing] {
			return "it has " + thing + " twice"
		}
		claimed[thing] = true
	}
	return ""
}

func (c *clone) filesIn(commit string) []string {
	c.t.Helper()
	return strings.Fields(c.git("ls-tree", "--name-only", commit))
}

// job is a task with work to land.
type job struct {
	task
	// contest names the tasks of which exactly one can land. A good task is alone in its own, and a broken one has none.
	contest string
	// files is all of its work. tip holds that, apart from a draft, which `land` is to commit.
	files map[string]string
	tip   string
	// commits is how many one landing of it puts on the base.
	commits int
}

// mark is a file that only this task adds.
func (j job) mark() string { return j.Title + ".txt" }

const draftSuffix = ".draft"

// tenJobs are four good tasks, one that fails alone, one that conflicts, and four that fail only as merged:
// two with a task of each other clone, and two with each other.
func tenJobs(owner, strategy string) []job {
	var jobs []job
	add := func(name, contest, file, content string) {
		j := job{task: task{Title: owner + "-" + name}, contest: contest, commits: 1}
		if strategy == "--rebase" && strings.HasSuffix(file, draftSuffix) {
			j.commits = 2
		}
		j.files = map[string]string{j.mark(): j.Title, file: content}
		jobs = append(jobs, j)
	}
	for i := range 4 {
		name := fmt.Sprint("good", i)
		add(name, owner+name, owner+name+draftSuffix, name)
	}
	add("broken", "", "healthy.txt", "BROKEN")
	add("conflicting", "the line", "line.txt", owner)
	for i, thing := range []string{"north", "south", owner, owner} {
		name := fmt.Sprint("rival", i)
		add(name, thing, "claim-"+thing+"-by-"+owner+name, name)
	}
	return jobs
}

// adoptChecks also has the remote log each move of its base.
func (tm *team) adoptChecks() {
	tm.remote.git("config", "core.logAllRefUpdates", "always")
	c := tm.clone("lead")
	c.write("kangentic.json", checkedLayout)
	c.write("check.sh", checkScript)
	c.write("healthy.txt", "fine")
	c.write("line.txt", "nobody")
	c.git("add", ".")
	c.git("commit", "--quiet", "--message", "Add the checks")
	c.git("push", "--quiet")
	c.kangentic("config", "set", "--global", "agent.custom.ends", `["true"]`)
	c.kangentic("config", "set", "--global", "agent.default", "ends")
}

// do starts a job's task, and does the work in its agent's name.
func (c *clone) do(j *job) {
	c.t.Helper()
	j.task = ask[task](c, "add", j.Title, "--column", "Executing")
	worktree := &clone{team: c.team, name: j.Title, dir: j.Worktree}
	for name, content := range j.files {
		worktree.write(name, content)
	}
	worktree.git("add", "--", ".", ":!*"+draftSuffix)
	worktree.git("commit", "--quiet", "--message", "Work on "+j.Title)
	j.tip = worktree.git("rev-parse", "HEAD")
}

// expectBaseAlwaysPassed judges every commit that the remote's base has pointed at, and returns their number.
func (tm *team) expectBaseAlwaysPassed() int {
	tm.t.Helper()
	tips := strings.Fields(tm.remote.git("reflog", "--format=%H", "main"))
	history := strings.Fields(tm.remote.git("rev-list", "main"))
	for _, tip := range tips {
		if fault := tm.remote.faultIn(tip); fault != "" {
			tm.t.Errorf("the base pointed at %s, which fails the checks: %s", tip, fault)
		}
		if !slices.Contains(history, tip) {
			tm.t.Errorf("the base pointed at %s, and has lost it", tip)
		}
	}
	return len(tips)
}

// expectOneOfEachContest returns the ids of the tasks whose work is on the remote's base.
func (tm *team) expectOneOfEachContest(jobs []job) (landed map[string]bool) {
	tm.t.Helper()
	files := tm.remote.filesIn("main")
	messages := tm.remote.git("log", "--format=%B", "main")
	landed = map[string]bool{}
	winners := map[string]int{}
	for _, j := range jobs {
		want := 0
		if slices.Contains(files, j.mark()) {
			want = j.commits
			landed[j.ID] = true
			winners[j.contest]++
		}
		if got := strings.Count(messages, "Kangentic-Task: "+j.ID); got != want {
			tm.t.Errorf("%d commits land %s, want %d", got, j.Title, want)
		}
	}
	for _, j := range jobs {
		if j.contest != "" && winners[j.contest] != 1 {
			tm.t.Errorf("of %s and its rivals, %d have landed, want 1", j.Title, winners[j.contest])
		}
	}
	return landed
}

// landingCard is what a card says of its work.
type landingCard struct {
	task
	Work struct{ State string }
}

func (c *clone) expectCards(jobs []job, landed map[string]bool) {
	c.t.Helper()
	cards := ask[[]landingCard](c, "list", "--all")
	if len(cards) != len(jobs) {
		c.t.Errorf("%s has %d cards, want %d", c.name, len(cards), len(jobs))
	}
	for _, card := range cards {
		want := landed[card.ID]
		if (card.Column == "Done") != want || (card.Work.State == "landed") != want {
			c.t.Errorf("for %s, %s is %s and in %s; on the base: %t", c.name, card.Title, card.Work.State, card.Column, want)
		}
	}
}

// expectWorkKept looks for landed work in the checkout, and for other work in its worktree.
func (c *clone) expectWorkKept(j job, hasLanded bool) {
	c.t.Helper()
	dir := j.Worktree
	if hasLanded {
		dir = c.dir
		if _, err := os.Stat(j.Worktree); err == nil {
			c.t.Errorf("%s has landed, and still has a worktree", j.Title)
		}
	}
	for name, want := range j.files {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			c.t.Errorf("%s of %s holds %q, want %q: %v", name, j.Title, got, want, err)
		}
	}
	if c.git("for-each-ref", "--contains", j.tip) == "" {
		c.t.Errorf("no ref leads to the commit of %s", j.Title)
	}
	(&clone{team: c.team, name: j.Title, dir: dir}).expectStatus("")
}
