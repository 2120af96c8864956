//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func (b bench) firstCommand(remote string) sample {
	dir := b.clone(remote, "fresh")
	defer func() { check(os.RemoveAll(dir)) }()
	return b.run(dir, b.binary, "show", string(taskID(0)))
}

// afterPull times the first command after pulling one change of a teammate. The two have a remote of their own.
func (b bench) afterPull(origin string, tasks int) measure {
	remote := fmt.Sprintf("pulled%d.git", tasks)
	b.run(b.root, "git", "clone", "--quiet", "--bare", origin, remote)
	mine := b.warmClone(remote, fmt.Sprint("mine", tasks))
	theirs := b.clone(remote, fmt.Sprint("theirs", tasks))
	return func(run int) sample {
		task := string(taskID(run % tasks))
		b.run(theirs, b.binary, "comment", task, "A remark.")
		b.run(theirs, b.binary, "sync")
		b.run(mine, "git", "pull", "--quiet")
		return b.run(mine, b.binary, "show", task)
	}
}

func (b bench) withManyFiles(remote string) string {
	dir := b.clone(remote, "files")
	b.run(dir, "sh", "-ec", `{
		printf 'commit refs/heads/main\ncommitter Bench <bench@example.com> 1800000000 +0000\n'
		printf 'data 5\nFiles\nfrom refs/heads/main^0\n'
		seq 100000 | awk '{ printf "M 100644 inline src/%d/%d.txt\ndata %d\n%s\n", $1 % 300, $1, length($1), $1 }'
	} | git fast-import --quiet && git reset --quiet --hard`)
	return dir
}

// withManyRefs has them packed, as a clone gets them.
func (b bench) withManyRefs(remote string) string {
	dir := b.clone(remote, "refs")
	b.run(dir, "sh", "-ec", `seq 2500 |
		awk '{ print "create refs/tags/v" $1 " HEAD\ncreate refs/remotes/origin/feature-" $1 " HEAD" }' |
		git update-ref --stdin && git pack-refs --all`)
	return dir
}

// withSessions starts idle agents. stop ends them, and prints the highest peak of memory among their supervisors.
func (b bench) withSessions(remote string) (dir string, stop func()) {
	const sessions = 50
	dir = b.clone(remote, "sessions")
	const agent = `["sh", "-c", "echo $PPID >>$HOME/supervisors; exec cat", "{{prompt}}"]`
	b.run(dir, b.binary, "config", "set", "agent.custom.idle", agent)
	b.run(dir, b.binary, "config", "set", "agent.default", "idle")
	b.run(dir, b.binary, "config", "set", "agent.maxConcurrentSessions", fmt.Sprint(sessions))
	for i := range sessions {
		b.run(dir, b.binary, "add", fmt.Sprintf("Session %d.", i), "--column", "Executing")
	}
	return dir, func() {
		pids, err := os.ReadFile(filepath.Join(b.root, "supervisors"))
		check(err)
		heaviest := 0
		live := 0
		for pid := range strings.FieldsSeq(string(pids)) {
			if megabytes, measured := peakOf(pid); measured {
				heaviest = max(heaviest, megabytes)
				live++
			}
		}
		fmt.Printf("The heaviest of %d supervisors: %d MB at its peak.\n", live, heaviest)
		for i := range sessions {
			b.run(dir, b.binary, "pause", fmt.Sprintf("Session %d.", i))
		}
	}
}
