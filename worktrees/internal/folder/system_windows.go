package folder

import (
	"os"
	"path/filepath"
)

// canWriteIn has to try, since a folder's mode says nothing of its access list.
func canWriteIn(dir string) bool {
	trial, err := os.MkdirTemp(dir, ".kangentic-")
	if err != nil {
		return false
	}
	return os.Remove(trial) == nil
}

func sameFileSystem(a, b string) bool { return filepath.VolumeName(a) == filepath.VolumeName(b) }
