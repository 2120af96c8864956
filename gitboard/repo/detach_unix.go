//go:build unix

package repo

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// detach gives git its own session. Signalled alone, git leaves its transport waiting for a dead remote.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// leaveProcessGroup keeps git out of reach of a SIGKILL to our process group, as from `timeout -s KILL`, which would
// leave its lock files for a person to remove. A git that may ask a question stays, since only the terminal's own
// group can read from the terminal.
func leaveProcessGroup(cmd *exec.Cmd, mayAsk bool) {
	if mayAsk && hasTerminal() {
		return
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

var hasTerminal = sync.OnceValue(func() bool {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	_ = terminal.Close() // nothing was written
	return true
})
