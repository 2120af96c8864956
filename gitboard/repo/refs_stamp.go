package repo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// BranchesStamp returns a text that changes whenever a branch does, local or fetched, without reading any of them.
// Git replaces a ref's file by a rename, which dates its folder. The text is empty just after a change, since
// another could then follow within the same tick of the file system's clock.
func BranchesStamp(r *Repo) string {
	paths := []string{"config", "shallow", "packed-refs", "reftable/tables.list"}
	for _, folder := range []string{"refs/heads", "refs/remotes", "refs/kangentic/fetched"} {
		paths = appendFolders(paths, r.CommonDir, folder)
	}
	var stamp strings.Builder
	for _, path := range paths {
		info, err := os.Stat(filepath.Join(r.CommonDir, path))
		if err != nil {
			continue
		}
		if isRecent(info.ModTime()) {
			return ""
		}
		fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
	}
	return stamp.String()
}

// appendFolders adds a folder of root, and those below it.
func appendFolders(paths []string, root, folder string) []string {
	paths = append(paths, folder)
	dir, err := os.Open(filepath.Join(root, folder))
	if err != nil {
		return paths
	}
	defer func() { _ = dir.Close() }() // it was only read
	entries, _ := dir.ReadDir(-1)      // unlike os.ReadDir, this does not sort thousands of names
	for _, entry := range entries {
		if entry.IsDir() {
			paths = appendFolders(paths, root, folder+"/"+entry.Name())
		}
	}
	return paths
}

func isRecent(changed time.Time) bool {
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // some file systems keep nothing finer
	}
	return time.Since(changed) < tick
}
