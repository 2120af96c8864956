package sharecmd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/schema"
)

// page shows text through a pager, which is a shell command. If that cannot be run, it prints the text itself.
func page(e *env.Env, pager, text string) error {
	// Ctrl-C is for the pager, which must not be left behind on the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	cmd := exec.Command("sh", "-c", pager)
	cmd.Stdin = strings.NewReader(text)
	cmd.Stdout = e.Stdout
	cmd.Stderr = e.Stderr
	// These are git's defaults, with which a pager shows colours and leaves short output on the screen.
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	err := cmd.Run()

	const cannotRun, notFound = 126, 127
	exit, hasRun := errors.AsType[*exec.ExitError](err)
	if err == nil || hasRun && exit.ExitCode() != cannotRun && exit.ExitCode() != notFound {
		return nil
	}
	fmt.Fprint(e.Out, text)
	e.Sayf("The pager %q cannot be run; `git config --global core.pager COMMAND` names another.", schema.OneLine(pager))
	return nil
}
