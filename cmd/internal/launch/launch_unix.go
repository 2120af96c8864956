//go:build unix

package launch

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const defaultEditor = "vi"

func defaultShell() string { return "/bin/sh" }

func replaceProcess(program string, argv []string) error {
	err := syscall.Exec(program, argv, os.Environ())
	if !errors.Is(err, syscall.ENOEXEC) {
		return err
	}
	// A shell runs a script that names no interpreter.
	return syscall.Exec(defaultShell(), slices.Concat([]string{"sh", program}, argv[1:]), os.Environ())
}

// detach lets a program outlive the terminal.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// shellCommand treats a command as git treats $EDITOR: it is a line of shell, and the arguments follow it.
func shellCommand(command string, args ...string) *exec.Cmd {
	return exec.Command(defaultShell(), slices.Concat([]string{"-c", command + ` "$@"`, "editor"}, args)...)
}

// splitCommand returns at least one word. What is more than a list of words counts as one.
func splitCommand(command string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			return []string{command}
		}
		words = append(words, word)
	}
	fields, err := expand.Fields(&expand.Config{Env: expand.ListEnviron(os.Environ()...)}, words...)
	if err != nil || len(fields) == 0 {
		return []string{command}
	}
	return fields
}
