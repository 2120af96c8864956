package repo

import (
	"os/exec"
	"strconv"
)

// detach makes stopping git stop its transport too.
func detach(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// leaveProcessGroup has nothing to do where no signal goes to a process group.
func leaveProcessGroup(*exec.Cmd, bool) {}
