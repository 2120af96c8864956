// Package launch starts a person's own programs in a task's worktree: a command, their shell or their editor.
// The command line and the live board share it.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"kangentic/hooks"
)

// Terminal is what a program reads and writes.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
}

// Shell is the person's shell.
func Shell() string { return cmp.Or(os.Getenv("SHELL"), defaultShell()) }

// RunShell gives the terminal to the person's shell until they leave it. How its last command ended is no error.
func RunShell(place hooks.Workplace, terminal Terminal) error {
	err := runAt(place, terminal, exec.Command(Shell()))
	if _, exited := errors.AsType[*exec.ExitError](err); err == nil || exited {
		return nil
	}
	return fmt.Errorf("start the shell: %w; set SHELL to one that exists", err)
}

func runAt(place hooks.Workplace, terminal Terminal, cmd *exec.Cmd) error {
	cmd.Dir = place.Path
	cmd.Env = place.Env
	cmd.Stdin = terminal.In
	cmd.Stdout = terminal.Out
	cmd.Stderr = terminal.Err
	return cmd.Run()
}

// Become makes this process a command in a workplace, so that the command has its terminal, its signals and its exit
// code. It returns only if the command cannot start.
func Become(place hooks.Workplace, argv []string) error {
	if err := enter(place); err != nil {
		return err
	}
	program, err := exec.LookPath(argv[0])
	// A shell also obeys a relative folder in PATH, such as node_modules/.bin.
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return errors.Unwrap(err)
	}
	return replaceProcess(program, argv)
}

// IsMissing reports whether Become failed because there is no such command.
func IsMissing(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
}

// enter gives this process a workplace's folder and environment, by which a command's name is looked up.
func enter(place hooks.Workplace) error {
	os.Clearenv()
	for _, entry := range place.Env {
		name, value, _ := strings.Cut(entry, "=")
		if name == "" {
			continue // Windows has such entries
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return os.Chdir(place.Path)
}
