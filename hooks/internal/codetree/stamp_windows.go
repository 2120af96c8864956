package codetree

import (
	"os"
	"path/filepath"
)

func readStates(dir string, paths []string, states []fileState) {
	for i, name := range paths {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			modified := info.ModTime().UnixNano()
			states[i] = fileState{Changed: modified, Modified: modified, Size: info.Size()}
		}
	}
}
