//go:build !linux && !darwin

package copyfiles

import (
	"io/fs"
	"os"
)

// clone copies the source's bytes.
func clone(source *os.File, to *os.Root, name string, mode fs.FileMode) error {
	return createWith(to, name, mode, func(file *os.File) error { return copyBytes(file, source) })
}
