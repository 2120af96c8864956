// Package demo shows the whole flow in a scratch folder. It runs the real
// commands and real git; only the agent is scripted.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
)

const agentName = "scripted-demo"

// stage runs commands until one fails.
type stage struct {
	ctx    context.Context
	root   string
	binary string
	env    []string
	err    error
}

// Run plays the demo on standard output.
func Run(ctx context.Context) error {
	s, err := newStage(ctx)
	if err != nil {
		return err
	}
	s.say("This demo works in %s and touches nothing else.\nIts agent is a built-in script, not a model. Everything else is real.", s.root)
	s.setUp()

	s.say("\n1. In the first clone, make a board and add tasks.")
	s.show("first", "kangentic", "init", "--template", "minimal")
	s.show("first", "kangentic", "add", "Greet the reader", "-d", "Add GREETING.md.", "--priority", "high")
	s.show("first", "kangentic", "add", "Write the guide", "--label", "docs", "--after", "greet")

	s.say("\n2. Move a card. Its agent starts in a worktree of its own, and commits there.")
	s.show("first", "kangentic", "move", "greet", "executing")
	s.show("first", "kangentic", "wait", "greet", "--state", "idle", "--timeout", "30s")
	s.show("first", "kangentic", "board")

	s.say("\n3. Done suspends the agent and removes the worktree. The branch stays.")
	s.show("first", "kangentic", "move", "greet", "done")

	s.say("\n4. Share the board and the branch with plain git.")
	s.show("first", "kangentic", "commit")
	s.show("first", "git", "push", "--quiet", "--all")

	s.say("\n5. A teammate pulls, and has the same board.")
	s.show("second", "git", "pull", "--quiet")
	s.show("second", "kangentic", "board")
	if s.err != nil {
		return s.err
	}
	s.say(`
To look around:
  cd %[1]s/first && export PATH=%[1]s/bin:$PATH
  kangentic log                              # what happened
  git log --all --stat --notes=kangentic     # the agent's commit, its note, and the change file
  kangentic move guide executing             # start the scripted agent again
  kangentic attach guide                     # talk to it; Ctrl-] detaches
  kangentic move guide done                  # stop it
To tidy up: rm -rf %[1]s`, s.root)
	return nil
}

func newStage(ctx context.Context) (*stage, error) {
	if _, err := repo.CheckGit(ctx); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "kangentic-demo-")
	if err != nil {
		return nil, err
	}
	s := &stage{ctx: ctx, root: root, binary: filepath.Join(root, "bin", "kangentic")}
	// The person's own git hooks, signing and settings stay out of it.
	s.env = append(slices.DeleteFunc(repo.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+filepath.Join(root, "home"),
		"XDG_STATE_HOME="+filepath.Join(root, "home"), "XDG_CACHE_HOME="+filepath.Join(root, "home"))
	// `go run` deletes its binary on exit, so keep a copy to look around with.
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(filepath.Dir(s.binary), 0o777); err != nil {
		return nil, err
	}
	return s, os.WriteFile(s.binary, program, 0o777)
}

func (s *stage) setUp() {
	s.quiet(".", "git", "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
	for _, clone := range []string{"first", "second"} {
		s.quiet(".", "git", "clone", "--quiet", "-c", "user.name=Demo ("+clone+" clone)", "-c", "user.email="+clone+"@example.com", "remote.git", clone)
		if clone == "first" {
			s.quiet(clone, "git", "commit", "--quiet", "--allow-empty", "--message", "Start the project")
			s.quiet(clone, "git", "push", "--quiet", "--set-upstream", "origin", "HEAD:main")
		}
		agent, _ := json.Marshal([]string{s.binary, "internal", "demo-agent", "{{prompt}}"}) // strings always marshal
		s.quiet(clone, "kangentic", "config", "set", "agent.custom."+agentName, string(agent))
		s.quiet(clone, "kangentic", "config", "set", "agent.default", agentName)
	}
}

func (s *stage) say(format string, args ...any) {
	if s.err == nil {
		fmt.Printf(format+"\n", args...)
	}
}

func (s *stage) command(dir, program string, args []string) *exec.Cmd {
	if program == "kangentic" {
		program = s.binary
	}
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir = filepath.Join(s.root, dir)
	cmd.Env = s.env
	return cmd
}

func (s *stage) quiet(dir, program string, args ...string) {
	if s.err != nil {
		return
	}
	if output, err := s.command(dir, program, args).CombinedOutput(); err != nil {
		s.err = fmt.Errorf("set up the demo: %s %s: %w: %s", program, args[0], err, output)
	}
}

func (s *stage) show(dir, program string, args ...string) {
	if s.err != nil {
		return
	}
	line := program
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		line += " " + arg
	}
	s.say("\n%s$ %s", dir, line)
	cmd := s.command(dir, program, args)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stdout
	if err := cmd.Run(); err != nil {
		s.err = fmt.Errorf("the demo stopped at `%s`: %w", line, err)
	}
}
