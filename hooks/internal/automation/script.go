// Package automation carries out what a column's rows and a board's shortcuts say.
package automation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/shell"
)

// Script is a shell script with {{variables}} in it.
type Script struct {
	Template  string
	Variables schema.Variables
	Dir       string
}

// maxEnvValue is under the system's limit on one variable. A longer value is still whole in its {{name}}.
const maxEnvValue = 60 << 10

// EnvRow holds the row's name in the environment of its script.
// A command that the script runs counts as the automation's.
const EnvRow = "KANGENTIC_AUTOMATION"

// write puts the script in a file, since its values can be longer than an argument may be.
func (s Script) write() (path string, err error) {
	text, err := s.Variables.Shell(s.Template)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "kangentic-script-")
	if err != nil {
		return "", err
	}
	_, writeErr := file.WriteString(text)
	closeErr := file.Close()
	if err := errors.Join(writeErr, closeErr); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// Environ is the whole environment of the script, with its variables.
func (s Script) Environ() []string {
	env := shell.Environ(s.Dir, repo.Environ())
	path := append(shell.PathOf(env), selfcall.Folders()...) // so that the script finds kangentic
	env = append(env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	for name, value := range s.Variables {
		value = strings.ReplaceAll(value, "\x00", "")
		env = append(env, name.EnvName()+"="+cutTo(value, maxEnvValue))
	}
	return env
}

// interpreter prefers bash, which most shared scripts are written for. It quotes as sh does; fish and zsh do not.
func interpreter() string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return bash
	}
	return "sh"
}

// RunAttached runs the script for a person who is there, with their input and output and no time limit.
func (s Script) RunAttached(in io.Reader, out, errOut io.Writer) error {
	path, err := s.write()
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(path) }()
	cmd := exec.Command(interpreter(), path)
	cmd.Dir = s.Dir
	cmd.Env = s.Environ()
	cmd.Stdin = in
	cmd.Stdout = out
	cmd.Stderr = errOut
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("it failed: %w", err)
	}
	return nil
}

// Run runs a row's script with nobody watching, and returns the end of its output.
func (s Script) Run(ctx context.Context, row string, limit time.Duration) (output string, err error) {
	path, err := s.write()
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(path) }()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it was stopped at its time limit of %s", limit))
	defer cancel()
	return shell.Run(ctx, runScriptFile, s.Dir, s.unattendedEnviron(path, row))
}

// Stream runs the script with nobody watching, copies its output to out, and ends all that it started.
func (s Script) Stream(ctx context.Context, name string, out io.Writer) (shell.Strays, error) {
	path, err := s.write()
	if err != nil {
		return shell.NoStrays, err
	}
	defer func() { _ = os.Remove(path) }()
	return shell.Stream(ctx, runScriptFile, s.Dir, s.unattendedEnviron(path, name), out)
}

const runScriptFile = `exec "$KANGENTIC_SHELL" "$KANGENTIC_SCRIPT"`

func (s Script) unattendedEnviron(path, row string) []string {
	return append(s.Environ(), "KANGENTIC_SHELL="+interpreter(), "KANGENTIC_SCRIPT="+path, EnvRow+"="+schema.OneLine(row))
}
