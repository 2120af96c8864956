package session

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	maxSocketPath   = 103 // macOS's limit, and Linux's less four
	socketDirPrefix = "kangentic-session-"
)

// listen opens a socket in a folder that only this user can enter: at path, or in a
// temporary folder if that path is too long or its file system has no sockets.
func listen(path string) (*net.UnixListener, error) {
	_ = os.Remove(path)
	if listener, err := listenAt(path); err == nil {
		return listener, nil
	}
	if listener, err := listenInNewFolder(os.TempDir()); err == nil {
		return listener, nil
	}
	listener, err := listenInNewFolder("/tmp")
	if err != nil {
		return nil, fmt.Errorf("open the session's socket: %w; set TMPDIR to a short, writable path", err)
	}
	return listener, nil
}

func listenInNewFolder(parent string) (*net.UnixListener, error) {
	dir, err := os.MkdirTemp(parent, socketDirPrefix)
	if err != nil {
		return nil, err
	}
	listener, err := listenAt(filepath.Join(dir, "socket"))
	if err != nil {
		_ = os.Remove(dir)
		return nil, err
	}
	return listener, nil
}

func listenAt(path string) (*net.UnixListener, error) {
	if len(path) > maxSocketPath {
		return nil, fmt.Errorf("%s is too long a path", path)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // by then the path may be the next supervisor's
	if err := os.Chmod(path, privateFile); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// removeSocket also removes the folder that listen made for it, if any.
func removeSocket(path string) {
	_ = os.Remove(path)
	if dir := filepath.Dir(path); strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
		_ = os.Remove(dir)
	}
}
