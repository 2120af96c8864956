//go:build unix

package main

import (
	"io"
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
// A step is `see TEXT`, `type KEYS` or `resize COLUMNS`. All that the command wrote is its stdout.
func TestTerminalScripts(t *testing.T) {
	testscript.Run(t, withTerminal(scripttest.Params("terminal")))
}

func withTerminal(params testscript.Params) testscript.Params {
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setUp(env)
		env.Values["environ"] = slices.Concat(env.Vars, []string{"TERM=xterm-256color"})
		return err
	}
	params.Cmds["terminal"] = onTerminal
	return params
}

var keyNames = strings.NewReplacer(
	"<enter>", "\r", "<esc>", "\x1b", "<ctrl-]>", "\x1d", "<ctrl-q>", "\x11", "<ctrl-z>", "\x1a")

func onTerminal(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("sh", "-c", args[0])
	cmd.Dir, cmd.Env = ts.MkAbs("."), ts.Value("environ").([]string)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	ts.Check(err)
	defer func() { _ = terminal.Close() }()
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer watchdog.Stop()
	output := io.TeeReader(terminal, ts.Stdout())
	unseen := ""
	for steps := args[1:]; len(steps) > 0; steps = steps[2:] {
		switch steps[0] {
		case "see":
			unseen = readPast(ts, output, unseen, steps[1])
		case "type":
			_, err = terminal.WriteString(keyNames.Replace(steps[1]))
		case "resize":
			columns, _ := strconv.Atoi(steps[1])
			err = pty.Setsize(terminal, &pty.Winsize{Rows: 24, Cols: uint16(columns)})
		}
		ts.Check(err)
	}
	_, _ = io.Copy(io.Discard, output) // it ends with an error once the command has gone
	ts.Check(cmd.Wait())
}

func readPast(ts *testscript.TestScript, terminal io.Reader, unseen, text string) string {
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
