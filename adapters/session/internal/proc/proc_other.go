//go:build !linux && !darwin

package proc

import (
	"errors"
	"net"
	"os"
	"os/exec"
)

// Supported says whether this package works on this operating system.
const Supported = false

func processes() ([]process, error) { return nil, errors.ErrUnsupported }
func arguments(int) []string        { return nil }
func environment(int) []string      { return nil }

// StartDetached is not supported here.
func StartDetached(*exec.Cmd) (net.Conn, error) { return nil, errors.ErrUnsupported }

// StartIndependent starts cmd, which has no session to leave here.
func StartIndependent(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// RedirectStderr is not supported here.
func RedirectStderr(*os.File) error { return errors.ErrUnsupported }

// Peer is not supported here.
func Peer(*net.UnixConn) (int, error) { return 0, errors.ErrUnsupported }

// AdoptOrphans is not supported here.
func AdoptOrphans(func(pid int) bool) {}

// ContinueGroup is not supported here.
func ContinueGroup(int) {}

// CloseInherited is not supported here.
func CloseInherited() {}

// OutliveParent is not supported here.
func OutliveParent() {}

// Inode is not supported here.
func Inode(string) uint64 { return 0 }
