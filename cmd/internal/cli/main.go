// Package cli is the command line. It assembles the commands of the packages below it, runs one, and turns its
// error into an exit code. Commands parse, call an operation in hooks, and print.
package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
)

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Main runs the command in os.Args on the process's own streams and clock, and returns its exit code.
func Main() int { return MainAt(time.Now) }

// MainAt is Main with another clock.
func MainAt(now func() time.Time) int {
	system := env.System{
		Stdin:            os.Stdin,
		Stdout:           os.Stdout,
		Stderr:           os.Stderr,
		StdinIsTerminal:  term.IsTerminal(int(os.Stdin.Fd())),
		StdoutIsTerminal: term.IsTerminal(int(os.Stdout.Fd())),
		StderrIsTerminal: term.IsTerminal(int(os.Stderr.Fd())),
		Now:              now,
	}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		system.TerminalWidth = width
	}
	return run(system, os.Args[1:])
}

func run(system env.System, args []string) int {
	e := env.New(system)
	root := newRoot(e, args)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(e.Stdin)
	root.SetOut(e.Stdout)
	root.SetErr(e.Stderr)

	command, err := root.ExecuteC()
	flushErr := e.Out.Flush()
	if err != nil {
		return report(e, command, err)
	}
	if flushErr != nil {
		return report(e, command, env.Failure{Err: flushErr})
	}
	return exitDone
}

// report prints the error that ended a command, and returns the exit code for it.
func report(e *env.Env, command *cobra.Command, err error) int {
	if _, failed := errors.AsType[env.Failure](err); failed {
		e.PrintError(err)
		if exit, hasCode := errors.AsType[env.Exit](err); hasCode {
			return exit.Code
		}
		return exitFailed
	}
	e.PrintError(fmt.Errorf("%w; see `%s --help`", usage.Explain(command, err), command.CommandPath()))
	return exitUsage
}
