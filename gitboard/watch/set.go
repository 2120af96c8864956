package watch

import (
	"path/filepath"
	"strings"
)

// Set is what a Watcher follows. Its paths need not exist. Empty ones are skipped.
type Set struct {
	Files []string
	// Folders are followed whole: every name that lies directly in one counts.
	Folders []string
	// Root is a folder that exists. Below it, the folders on the way to a path may come and go. A missing folder
	// elsewhere is tried again only at the next Follow or Wait, so that the person's home folder is never watched.
	Root string
}

// targets is a Set in the form that answers questions about an event.
type targets struct {
	// paths count themselves: the files, and the folders on the way to what is followed.
	paths map[string]bool
	// whole are the folders in which every name counts.
	whole map[string]bool
	// needed are the folders that the system must watch.
	needed map[string]bool
}

func (s Set) targets() targets {
	t := targets{paths: map[string]bool{}, whole: map[string]bool{}, needed: map[string]bool{}}
	for _, file := range s.Files {
		if file == "" {
			continue
		}
		file = filepath.Clean(file)
		t.paths[file] = true
		t.need(filepath.Dir(file), s.Root)
	}
	for _, folder := range s.Folders {
		if folder == "" {
			continue
		}
		folder = filepath.Clean(folder)
		t.whole[folder] = true
		t.need(folder, s.Root)
		t.need(filepath.Dir(folder), s.Root)
	}
	return t
}

// need adds a folder, and those between it and root.
func (t targets) need(folder, root string) {
	t.needed[folder] = true
	t.paths[folder] = true
	if root != "" && isBelow(folder, filepath.Clean(root)) {
		t.need(filepath.Dir(folder), root)
	}
}

func (t targets) include(path string) bool { return t.paths[path] || t.whole[filepath.Dir(path)] }

func isBelow(path, folder string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}
