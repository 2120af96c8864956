package copyfiles

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// clone shares the source's blocks on a file system that can, such as Btrfs or XFS, and otherwise copies them.
func clone(source *os.File, to *os.Root, name string, mode fs.FileMode) error {
	return createWith(to, name, mode, func(file *os.File) error {
		if unix.IoctlFileClone(int(file.Fd()), int(source.Fd())) == nil {
			return nil
		}
		return copyBytes(file, source)
	})
}
