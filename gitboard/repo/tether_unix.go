//go:build unix

package repo

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// lockInput makes a locked file at path the command's input. Call release once the command has ended.
func lockInput(cmd *exec.Cmd, path string, input []byte) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	release = func() {
		_ = os.Remove(path) // the next Tether removes one that stays
		_ = file.Close()
	}
	if _, err := file.WriteAt(input, 0); err != nil {
		release()
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		release()
		return nil, err
	}
	cmd.Stdin = file
	return release, nil
}

// clearInputLock removes what a killed process left at path, unless its git still holds it.
func clearInputLock(path string) (busy bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return false, os.Remove(path)
}
