package copyfiles

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// clone shares the source's blocks on APFS, and otherwise copies them.
func clone(source *os.File, to *os.Root, name string, mode fs.FileMode) error {
	folder, err := to.Open(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	if unix.Fclonefileat(int(source.Fd()), int(folder.Fd()), filepath.Base(name), 0) == nil {
		return nil
	}
	return createWith(to, name, mode, func(file *os.File) error { return copyBytes(file, source) })
}
