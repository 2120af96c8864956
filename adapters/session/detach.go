package session

import (
	"fmt"
	"os"
	"os/exec"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session/internal/proc"
)

// envDetached marks a process that belongs to no session, although a supervisor is its parent.
const envDetached = "KANGENTIC_DETACHED"

// Detach starts this program with args, as a process that the end of no session ends or waits for.
func Detach(args ...string) error {
	executable, err := selfcall.Program()
	if err != nil {
		return fmt.Errorf("start a background process: %w", err)
	}
	cmd := exec.Command(executable, args...)
	cmd.Env = append(cleanEnvironment(), envDetached+"=1")
	if info, err := os.Stderr.Stat(); err == nil && info.Mode().IsRegular() {
		cmd.Stderr = os.Stderr // a pipe would keep its reader waiting
	}
	if err := proc.StartIndependent(cmd); err != nil {
		return fmt.Errorf("start a background process: %w", err)
	}
	return nil
}
