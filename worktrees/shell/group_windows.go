package shell

import (
	"context"
	"os/exec"
	"strconv"
)

// shellCommand uses the sh that comes with Git for Windows.
func shellCommand(ctx context.Context, script string) *exec.Cmd {
	return exec.CommandContext(ctx, "sh", "-c", script)
}

// runGroup runs a shellCommand. If it is stopped, so is all that it started.
func runGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}

// runContained is runGroup, which then calls settle. Windows cannot find what a command that has ended left running.
func runContained(cmd *exec.Cmd, settle func()) error {
	err := runGroup(cmd)
	settle()
	return err
}
