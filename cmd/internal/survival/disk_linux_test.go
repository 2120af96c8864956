package survival

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var (
	inNamespace = flag.Bool("in-namespace", false, "set by the tests, for the copy of themselves that may mount")
	diskLevels  = flag.Int("disk-levels", 1, "amounts of free space, a page apart, to try each command with")
)

// onOwnDisk runs the calling test again in a mount namespace, where use gets a clone on a small tmpfs.
func onOwnDisk(t *testing.T, use func(*crasher)) {
	if *inNamespace {
		c := newCrasher(t)
		disk := c.folder("disk").dir
		if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"); err != nil {
			t.Skipf("cannot mount a tmpfs: %v", err)
		}
		t.Cleanup(func() { check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
		c.clone = c.team.clone("disk/ann")
		use(c)
		return
	}
	t.Parallel()
	self, err := os.Executable()
	check(t, err)
	cmd := exec.Command(self, "-test.v", "-test.run=^"+t.Name()+"$",
		"-in-namespace", fmt.Sprint("-disk-levels=", *diskLevels))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	_, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ran:
		t.Fatalf("%s", output)
	case err != nil:
		t.Skipf("this machine gives no mount namespace: %v", err)
	case strings.Contains(string(output), "--- SKIP"):
		t.Skipf("%s", output)
	}
	t.Logf("%s", output)
}

// attemptedCommands counts the commands that runOnBrokenDisk tries.
const attemptedCommands = 6

// runOnBrokenDisk runs each kind of command while the disk is out of order,
// and each one that fails again once the disk is mended. The errors must mention cause.
func (c *crasher) runOnBrokenDisk(disable func() (mend func()), cause string) (failures int) {
	attempt := func(args ...string) {
		c.t.Helper()
		before := c.facts()
		mend := disable()
		r := c.try("kangentic", args...)
		mend()
		if r.err == nil {
			return
		}
		if !strings.Contains(r.stderr, cause) || strings.Contains(r.stderr, "goroutine") {
			c.t.Errorf("the error does not say %q: %v", cause, r)
		}
		failures++
		if r.says("the change was recorded") {
			return
		}
		if !maps.Equal(before, c.facts()) && !r.says("the card is in") {
			c.t.Errorf("a command that failed has changed the board: %v", r)
		}
		// Someone who is told that a command failed gives it again.
		c.kangentic(args...)
	}
	c.stageWork()
	c.takeCard()
	for _, share := range []string{"commit", "sync"} {
		text := c.unique(strings.Repeat("x", os.Getpagesize())) // so that the journal has to grow
		attempt("comment", c.card.ID, text)
		c.acknowledged[fact{c.name, c.card.ID, "commented", text}]++
		attempt(share)
		c.expectStatus(stagedWork)
	}
	c.expectShared()
	attempt("move", c.card.ID, "Executing")
	c.resumeWork()
	attempt("move", c.card.ID, "Done")
	c.resumeWork()
	c.kangentic("move", c.card.ID, "Done")
	c.awaitEnd("a process of a task in Done", anyProcess)
	c.expectFacts(c.acknowledged)
	c.expectSound()
	return failures
}

func TestAFullDiskLosesNothing(t *testing.T) {
	onOwnDisk(t, func(c *crasher) {
		ballast := filepath.Join(c.dir, "..", "ballast")
		for level := range *diskLevels {
			c.rounds = level
			failures := c.runOnBrokenDisk(func() func() {
				if err := os.WriteFile(ballast, make([]byte, 16<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
					c.t.Fatalf("filling the disk gives %v", err)
				}
				info, err := os.Stat(ballast)
				check(c.t, err)
				check(c.t, os.Truncate(ballast, info.Size()-int64(level*os.Getpagesize())))
				return func() { check(c.t, os.Remove(ballast)) }
			}, "free some space")
			t.Logf("with %d pages free, %d commands failed", level, failures)
			if level == 0 && failures == 0 {
				t.Fatal("a full disk stopped nothing")
			}
		}
	})
}

func TestAReadOnlyGitFolderLosesNothing(t *testing.T) {
	onOwnDisk(t, func(c *crasher) {
		dir := filepath.Join(c.dir, ".git")
		failures := c.runOnBrokenDisk(func() func() {
			check(c.t, syscall.Mount(dir, dir, "", syscall.MS_BIND, ""))
			check(c.t, syscall.Mount("", dir, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
			return func() { check(c.t, syscall.Unmount(dir, syscall.MNT_DETACH)) }
		}, "needs to write there")
		if failures != attemptedCommands {
			t.Fatalf("%d of %d commands failed", failures, attemptedCommands)
		}
	})
}
