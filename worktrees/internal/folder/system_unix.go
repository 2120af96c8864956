//go:build unix

package folder

import "golang.org/x/sys/unix"

func canWriteIn(dir string) bool {
	// The dot makes it fail for a file.
	return unix.Access(dir+"/.", unix.W_OK|unix.X_OK) == nil
}

func sameFileSystem(a, b string) bool {
	var first, second unix.Stat_t
	if unix.Stat(a, &first) != nil || unix.Stat(b, &second) != nil {
		return false
	}
	return first.Dev == second.Dev
}
