//go:build unix

package codetree

import "golang.org/x/sys/unix"

// readStates opens dir once, so that the system need not walk its path for each file.
func readStates(dir string, paths []string, states []fileState) {
	folder, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(folder) }()
	for i, name := range paths {
		var stat unix.Stat_t
		if unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil {
			states[i] = fileState{Changed: stat.Ctim.Nano(), Modified: stat.Mtim.Nano(), Size: stat.Size}
		}
	}
}
