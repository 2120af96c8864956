//go:build unix

package survival

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kangentic/gitboard/repo/gittest"
)

// timeLimit only turns a hang into a failure, so it is far beyond what a busy machine needs.
const timeLimit = 3 * time.Minute

const layout = `{"version": 1, "boardBranch": "main", "columns": [
  {"name": "To Do", "role": "todo"},
  {"name": "Ready", "autoSpawn": false},
  {"name": "Narrow", "autoSpawn": false, "wipLimit": 3},
  {"name": "Executing", "autoSpawn": true},
  {"name": "Review", "autoSpawn": false},
  {"name": "Done", "role": "done"}
]}
`

// team is a remote and its clones, with a home folder of their own.
type team struct {
	t          *testing.T
	root, home string
	env        []string
	remote     *clone
	serial     int
}

func newTeam(t *testing.T) *team {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	tm := &team{t: t, root: root, home: filepath.Join(root, "home")}
	check(t, os.Mkdir(tm.home, 0o700))
	tm.env, err = gittest.Environ(tm.home)
	check(t, err)
	tm.env = append(tm.env, "GIT_CEILING_DIRECTORIES="+root, "GIT_EDITOR=true", "GORACE=atexit_sleep_ms=0")
	tm.remote = tm.folder("remote.git")
	tm.remote.git("init", "--quiet", "--bare")
	founder := tm.clone("founder")
	founder.write("kangentic.json", layout)
	founder.write("README.md", "A project\n")
	founder.git("add", ".")
	founder.git("commit", "--quiet", "--message", "Start")
	founder.git("push", "--quiet", "origin", "main")
	return tm
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unique returns a word that no other call does.
func (tm *team) unique(prefix string) string {
	tm.serial++
	return fmt.Sprint(prefix, tm.serial)
}

// clone is a folder in which commands run.
type clone struct {
	*team
	name, dir string
}

func (tm *team) folder(name string) *clone {
	c := &clone{team: tm, name: name, dir: filepath.Join(tm.root, name)}
	check(tm.t, os.MkdirAll(c.dir, 0o700))
	return c
}

func (tm *team) clone(name string) *clone {
	tm.t.Helper()
	c := tm.folder(name)
	c.git("clone", "--quiet", "--config", "user.name="+name, "file://"+tm.remote.dir, ".")
	return c
}

func (c *clone) write(name, content string) {
	c.t.Helper()
	check(c.t, os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o600))
}

// result is how a command ended.
type result struct {
	line           string
	stdout, stderr string
	err            error
}

func (r result) String() string {
	return fmt.Sprintf("%s: %v\n%s%s", r.line, r.err, r.stdout, r.stderr)
}

func (r result) says(phrase string) bool { return strings.Contains(r.stdout+r.stderr, phrase) }

// start returns a running command, and the function that waits for its end.
func (c *clone) start(prepare func(*exec.Cmd), program string, args ...string) (*exec.Cmd, func() result) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	cmd := exec.CommandContext(ctx, program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir = c.dir
	cmd.Env = c.env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if prepare != nil {
		prepare(cmd)
	}
	startErr := cmd.Start()
	return cmd, func() result {
		defer cancel()
		r := result{line: fmt.Sprintf("%s$ %s %s", c.name, program, strings.Join(args, " "))}
		if startErr != nil {
			r.err = startErr
			return r
		}
		r.err = cmd.Wait()
		r.stdout = stdout.String()
		r.stderr = stderr.String()
		return r
	}
}

func (c *clone) try(program string, args ...string) result {
	_, wait := c.start(nil, program, args...)
	return wait()
}

func (c *clone) must(r result) string {
	c.t.Helper()
	if r.err != nil {
		c.t.Fatal(r)
	}
	return strings.TrimSuffix(r.stdout, "\n")
}

func (c *clone) git(args ...string) string {
	c.t.Helper()
	return c.must(c.try("git", args...))
}

func (c *clone) kangentic(args ...string) string {
	c.t.Helper()
	return c.must(c.try("kangentic", args...))
}

// ask runs a command with --json.
func ask[T any](c *clone, args ...string) T {
	c.t.Helper()
	var answer T
	r := c.try("kangentic", append(args, "--json")...)
	check(c.t, json.Unmarshal([]byte(c.must(r)), &answer))
	if r.says("left out of the board") {
		c.t.Fatal(r.line, r.stderr)
	}
	return answer
}

type task struct {
	ID, Title, Column, Worktree string
	Session                     *struct{ State string }
}

func (c *clone) add(title string) task {
	c.t.Helper()
	return ask[task](c, "add", title)
}

// expectStatus compares `git status` with the person's own changes.
func (c *clone) expectStatus(want string) {
	c.t.Helper()
	if got := c.git("status", "--porcelain"); got != want {
		c.t.Fatalf("the status of %s is\n%s\nwant\n%s", c.name, got, want)
	}
}

func (c *clone) expectSound() {
	c.t.Helper()
	if r := c.try("git", "fsck", "--strict", "--no-dangling"); r.err != nil || r.stdout+r.stderr != "" {
		c.t.Fatal(r)
	}
}
