package survival

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// These kills come at the moments that a random one seldom hits.

// killInHook kills a command's process group while git is in a hook. release lets the hook end.
func (c *crasher) killInHook(hook, condition string, args ...string) (release func()) {
	c.t.Helper()
	entered := filepath.Join(c.root, "entered")
	proceed := filepath.Join(c.root, "proceed")
	check(c.t, syscall.Mkfifo(entered, 0o600))
	check(c.t, syscall.Mkfifo(proceed, 0o600))
	script := fmt.Sprintf(`#!/bin/sh
%s || exit 0
rm "$0"
exec 3<>%q
echo >%q
read line <&3
`, condition, proceed, entered)
	check(c.t, os.WriteFile(filepath.Join(c.root, "hook"), []byte(script), 0o600))
	// A file that this process wrote could be busy in another test's child, and then not be run.
	c.must(c.try("install", filepath.Join(c.root, "hook"), filepath.Join(c.dir, ".git", "hooks", hook)))

	cmd, wait := c.startAlone(args...)
	c.must(c.try("cat", entered))
	check(c.t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	wait()
	return func() {
		pipe, err := os.OpenFile(proceed, os.O_RDWR, 0) // this way it opens even if the hook is dead
		check(c.t, err)
		_, err = pipe.WriteString("\n")
		check(c.t, err)
		c.awaitEnd("git", anyProcess)
		check(c.t, pipe.Close())
	}
}

// Rolling the commit back would leave its files staged for deletion, and the person's next commit would be a revert.
func TestACommitThatLandsAfterTheKillIsNotRolledBack(t *testing.T) {
	t.Parallel()
	c := newCrasher(t)
	c.stageWork()
	c.addCard(c.clone)
	release := c.killInHook("reference-transaction", `[ "$1" = prepared ]`, "commit")
	c.expectFacts(c.acknowledged)
	release()
	c.expectStatus(stagedWork)
	c.git("commit", "--quiet", "--message", "Work")
	c.git("push", "--quiet")
	c.expectShared()
}

func TestACommitThatIsKilledInAHookLeavesNothingStaged(t *testing.T) {
	t.Parallel()
	c := newCrasher(t)
	c.stageWork()
	c.addCard(c.clone)
	release := c.killInHook("commit-msg", "true", "commit")
	release()
	c.expectStatus(stagedWork)
	c.kangentic("sync")
	c.expectShared()
}

func TestAKillLeavesNoRefLocked(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"commit", "sync"} {
		t.Run(command, func(t *testing.T) {
			c := newCrasher(t)
			c.addCard(c.clone)
			release := c.killInHook("reference-transaction", `[ "$1" = prepared ]`, command)
			release()
			c.addCard(c.clone)
			c.kangentic("commit")
			c.kangentic("sync")
			c.expectStatus("")
			c.expectShared()
		})
	}
}
