//go:build unix

package shell

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// watched runs $1 beside a watcher that kills the whole process group if
// descriptor 3 closes without a line, as it does when this process is killed.
const watched = `(read -r _ <&3 || kill -s KILL 0) &
exec /bin/sh -c "$1" 3<&-`

func shellCommand(ctx context.Context, script string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", watched, "sh", script)
}

// runGroup runs a shellCommand away from the terminal. Unless it succeeds, all that it started is killed.
func runGroup(cmd *exec.Cmd) error {
	watcher, alive, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() {
		_ = watcher.Close()
		_ = alive.Close()
	}()
	cmd.ExtraFiles = []*os.File{watcher}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := cmd.Wait(); err != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group may be gone already
		return err
	}
	_, err = alive.WriteString("\n")
	return err
}
