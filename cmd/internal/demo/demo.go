// Package demo shows the whole flow in a scratch folder. It runs the real
// commands and real git; only the agent is scripted.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard/repo"
)

const agentName = "scripted-demo"

// player runs the demo's commands. After the first failure it keeps the error and does nothing more.
type player struct {
	ctx    context.Context
	out    io.Writer
	root   string
	binary string
	env    []string
	err    error
}

// Run plays the demo on out.
func Run(ctx context.Context, out io.Writer) error {
	p, err := newPlayer(ctx, out)
	if err != nil {
		return err
	}
	p.say("This demo works in %s and touches nothing else.\n"+
		"Its agent is a built-in script, not a model. Everything else is real.", p.root)
	p.setUp()

	p.say("\n1. In the first clone, make a board, give it a check, and add tasks.")
	p.show("first", "kangentic", "init", "--template", "minimal")
	p.show("first", "kangentic", "checks", "add", "greeting", "grep -q Hello GREETING.md")
	p.show("first", "kangentic", "commit")
	p.show("first", "kangentic", "add", "Greet the reader", "-d", "Add GREETING.md.", "--priority", "high")
	p.show("first", "kangentic", "add", "Write the guide", "--label", "docs", "--after", "greet")

	p.say("\n2. Move a card. Its agent starts in a worktree of its own, and commits there.")
	p.show("first", "kangentic", "move", "greet", "executing")
	p.show("first", "kangentic", "wait", "greet", "--state", "idle", "--timeout", "30s")
	p.show("first", "kangentic", "board")

	p.say("\n3. Look at the work, and run the checks on it.")
	p.show("first", "kangentic", "diff", "greet", "--stat")
	p.show("first", "kangentic", "verify", "greet")

	p.say("\n4. Land it. The checks run again on the commit that goes on main, and the card moves to Done.")
	p.show("first", "kangentic", "land", "greet")

	p.say("\n5. Share the board and the code with plain git.")
	p.show("first", "kangentic", "commit")
	p.show("first", "git", "push", "--quiet")

	p.say("\n6. A teammate pulls, and has the same board.")
	p.show("second", "git", "pull", "--quiet")
	p.show("second", "kangentic", "board")
	if p.err != nil {
		return p.err
	}
	p.say(`
To look around:
  cd %[1]s/first && export PATH=%[1]s/bin:$PATH
  kangentic log                              # what happened
  git log --stat                             # the landed commit, and the change files
  kangentic why GREETING.md:1                # the task behind a line
  kangentic move guide executing             # start the scripted agent again
  kangentic attach guide                     # talk to it; Ctrl-] detaches
  kangentic move guide done                  # stop it
To tidy up: rm -rf %[1]s`, p.root)
	return nil
}

func newPlayer(ctx context.Context, out io.Writer) (*player, error) {
	if _, err := repo.CheckGit(ctx); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "kangentic-demo-")
	if err != nil {
		return nil, err
	}
	binary := filepath.Join(root, "bin", "kangentic")
	if err := copyProgram(binary); err != nil {
		return nil, err
	}
	return &player{ctx: ctx, out: out, root: root, binary: binary, env: isolatedEnvironment(root)}, nil
}

// isolatedEnvironment keeps the person's own git hooks, signing and settings out of the demo.
func isolatedEnvironment(root string) []string {
	home := filepath.Join(root, "home")
	env := slices.DeleteFunc(repo.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
	return append(env,
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_PAGER=cat",
		"XDG_CONFIG_HOME="+home,
		"XDG_STATE_HOME="+home,
		"XDG_CACHE_HOME="+home,
	)
}

// copyProgram leaves a binary to look around with, since `go run` deletes its own on exit.
func copyProgram(to string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, program, 0o777)
}

func (p *player) setUp() {
	p.quiet(".", "git", "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
	p.clone("first")
	p.quiet("first", "git", "commit", "--quiet", "--allow-empty", "--message", "Start the project")
	p.quiet("first", "git", "push", "--quiet", "--set-upstream", "origin", "HEAD:main")
	p.clone("second")
	p.useScriptedAgent("first")
	p.useScriptedAgent("second")
}

func (p *player) clone(name string) {
	p.quiet(".", "git", "clone", "--quiet",
		"-c", "user.name=Demo ("+name+" clone)", "-c", "user.email="+name+"@example.com", "remote.git", name)
}

func (p *player) useScriptedAgent(clone string) {
	argv := append([]string{p.binary}, selfcall.DemoAgent{Prompt: "{{prompt}}"}.Args()...)
	setting, _ := json.Marshal(argv) // strings always marshal
	p.quiet(clone, "kangentic", "config", "set", "agent.custom."+agentName, string(setting))
	p.quiet(clone, "kangentic", "config", "set", "agent.default", agentName)
}

func (p *player) say(format string, args ...any) {
	if p.err == nil {
		fmt.Fprintf(p.out, format+"\n", args...)
	}
}

func (p *player) command(dir, program string, args []string) *exec.Cmd {
	if program == "kangentic" {
		program = p.binary
	}
	cmd := exec.CommandContext(p.ctx, program, args...)
	cmd.Dir = filepath.Join(p.root, dir)
	cmd.Env = p.env
	return cmd
}

// quiet runs a command that the person does not see.
func (p *player) quiet(dir, program string, args ...string) {
	if p.err != nil {
		return
	}
	if output, err := p.command(dir, program, args).CombinedOutput(); err != nil {
		p.err = fmt.Errorf("set up the demo: %s %s: %w: %s", program, args[0], err, output)
	}
}

// show prints a command, and runs it with its output.
func (p *player) show(dir, program string, args ...string) {
	if p.err != nil {
		return
	}
	line := program
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		line += " " + arg
	}
	p.say("\n%s$ %s", dir, line)
	cmd := p.command(dir, program, args)
	cmd.Stdout = p.out
	cmd.Stderr = p.out
	if err := cmd.Run(); err != nil {
		p.err = fmt.Errorf("the demo stopped at `%s`: %w", line, err)
	}
}
