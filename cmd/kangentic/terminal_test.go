//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/cmd/internal/scripttest"
)

// TestTerminalScripts adds `terminal COMMAND STEP...`, which runs a shell command on a real PTY.
// A step is `see TEXT`, `type KEYS` or `resize COLUMNS`.
func TestTerminalScripts(t *testing.T) {
	params := scripttest.Params("terminal")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setUp(env)
		env.Values["environ"] = slices.Concat(env.Vars, []string{"TERM=xterm-256color"})
		return err
	}
	params.Cmds["terminal"] = onTerminal
	testscript.Run(t, params)
}

func onTerminal(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("sh", "-c", args[0])
	cmd.Dir, cmd.Env = ts.MkAbs("."), ts.Value("environ").([]string)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	ts.Check(err)
	defer func() { _ = terminal.Close() }()
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer watchdog.Stop()
	unseen := ""
	for steps := args[1:]; len(steps) > 0; steps = steps[2:] {
		switch steps[0] {
		case "see":
			unseen = readPast(ts, terminal, unseen, steps[1])
		case "type":
			_, err = terminal.WriteString(strings.NewReplacer("<enter>", "\r", "<ctrl-]>", "\x1d").Replace(steps[1]))
		case "resize":
			columns, _ := strconv.Atoi(steps[1])
			err = pty.Setsize(terminal, &pty.Winsize{Rows: 24, Cols: uint16(columns)})
		}
		ts.Check(err)
	}
	_, _ = io.Copy(ts.Stdout(), terminal) // it ends with an error once the command has gone
	ts.Check(cmd.Wait())
}

func readPast(ts *testscript.TestScript, terminal *os.File, unseen, text string) string {
	buffer := make([]byte, 4096)
	for !strings.Contains(unseen, text) {
		n, err := terminal.Read(buffer)
		unseen += string(buffer[:n])
		if err != nil {
			ts.Fatalf("never saw %q in %q", text, unseen)
		}
	}
	_, rest, _ := strings.Cut(unseen, text)
	return rest
}
