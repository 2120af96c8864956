package session

import (
	"log"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"

	"kangentic/adapters"
	"kangentic/adapters/history"
)

// A follower reads a history file as it grows. The file and its folders need not exist yet.
type follower struct {
	path    string
	tail    *history.Tail
	watcher *fsnotify.Watcher
	failed  bool
}

// newFollower calls grown, which must not block, when the file may have changed.
func newFollower(format adapters.HistoryFormat, path string, grown func()) *follower {
	f := &follower{path: path, tail: history.Follow(format, path)}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		log.Printf("watch %s: %v; it is read only when the agent reports or prints", path, err)
		return f
	}
	f.watcher = watcher
	go watchFile(watcher, filepath.Clean(path), grown)
	return f
}

// watchFile calls grown at each event that bears on path, until the watcher is closed.
func watchFile(watcher *fsnotify.Watcher, path string, grown func()) {
	watched := watchNearest(watcher, path, "")
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			isAbove := strings.HasPrefix(path, event.Name+string(filepath.Separator))
			if event.Name != path && !isAbove {
				continue
			}
			if !event.Has(fsnotify.Write) {
				watched = watchNearest(watcher, path, watched)
			}
		case _, open := <-watcher.Errors: // events were lost
			if !open {
				return
			}
		}
		grown()
	}
}

// watchNearest moves a watch to path, or else to the nearest folder above it that exists.
func watchNearest(watcher *fsnotify.Watcher, path, old string) string {
	for {
		_ = watcher.Remove(old) // it may have gone with its file
		nearest := path
		for watcher.Add(nearest) != nil && nearest != filepath.Dir(nearest) {
			nearest = filepath.Dir(nearest)
		}
		// Once more, in case the next level appeared just before the watch did.
		if nearest == path || nearest == old {
			return nearest
		}
		old = nearest
	}
}

func (f *follower) update() history.Summary {
	summary, err := f.tail.Update()
	if err != nil && !f.failed {
		log.Print(err)
	}
	f.failed = err != nil
	return summary
}

func (f *follower) close() {
	if f != nil && f.watcher != nil {
		_ = f.watcher.Close()
	}
}
