//go:build unix

package adapters

import (
	"os/exec"
	"syscall"
)

// runGroup runs cmd away from the terminal, and then kills whatever it left running.
func runGroup(cmd *exec.Cmd) error {
	kill := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = kill() }() // the group is usually gone already
	return cmd.Wait()
}
