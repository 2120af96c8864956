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

// tie makes a locked file at path the command's input. Call untie once it has ended.
func tie(cmd *exec.Cmd, path string, input []byte) (untie func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	untie = func() {
		_ = os.Remove(path)
		_ = file.Close()
	} // the next Tether removes one that stays
	if _, err = file.WriteAt(input, 0); err == nil {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		untie()
		return nil, err
	}
	cmd.Stdin = file
	return untie, nil
}

// releaseTether removes what a killed process left at path, unless its git still holds it.
func releaseTether(path string) (busy bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	return false, os.Remove(path)
}
