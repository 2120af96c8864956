//go:build unix

package shell

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// watched runs $1 beside a watcher that kills the whole process group if
// descriptor 3 closes without a line, as it does when this process is killed.
// It outlasts a SIGTERM to the group, and holds none of the script's output open.
const watched = `(trap '' TERM; read -r _ <&3 || kill -s KILL 0) >/dev/null 2>&1 &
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

// stopGrace is how long a script gets to tidy up after SIGTERM.
const stopGrace = 2 * time.Second

// runContained runs a shellCommand away from the terminal. Once that has ended it calls settle, and then kills all
// that the command started, whether or not it succeeded.
func runContained(cmd *exec.Cmd, settle func()) error {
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
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace
	if err := cmd.Start(); err != nil {
		return err
	}
	err = cmd.Wait()
	settle()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group may be gone already
	return err
}
