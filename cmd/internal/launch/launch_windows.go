package launch

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const defaultEditor = "explorer"

func defaultShell() string { return cmp.Or(os.Getenv("ComSpec"), "cmd") }

// replaceProcess does the nearest that Windows can: it runs the program, and exits as that did.
func replaceProcess(program string, argv []string) error {
	cmd := exec.Command(program, argv[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

func detach(*exec.Cmd) {}

func shellCommand(command string, args ...string) *exec.Cmd {
	return exec.Command("cmd", slices.Concat([]string{"/c"}, splitCommand(command), args)...)
}

func splitCommand(command string) []string { return strings.Fields(command) }
