package queue

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Wait says what keeps one session in the queue.
type Wait struct {
	// ForColumn is true if its column is full, and false if it waits for one of all the places.
	ForColumn bool
	Places    int
	// Holders are the owners of those places.
	Holders []string
	// Ahead counts the waiting sessions that go in first.
	Ahead int
}

// Folder returns where the tickets of dir lie, for a watcher.
func Folder(dir string) string { return string(folderOf(Limits{Dir: dir})) }

// Waits returns the Wait of each waiting owner. It takes no lock and writes nothing, so that any reader may call it.
func Waits(dir string) (map[string]Wait, error) {
	entries, err := os.ReadDir(Folder(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var l line
	for _, entry := range entries {
		t := ticket{path: filepath.Join(Folder(dir), entry.Name())}
		if filepath.Ext(t.path) != ticketSuffix {
			continue
		}
		if held, err := t.load(); held && err == nil { // otherwise it is being replaced
			l = append(l.without(t.Owner), t)
		}
	}
	l = ordered(l)
	waits := map[string]Wait{}
	for _, t := range l {
		if t.Stage == waiting {
			waits[t.Owner] = l.without(t.Owner).waitOf(t)
		}
	}
	return waits, nil
}

func (l line) waitOf(own ticket) Wait {
	admitted := l.admitted()
	wait := Wait{ForColumn: admitted.columnFull(own.Limits), Places: own.Limits.Sessions}
	if wait.ForColumn {
		wait.Places = own.Limits.ColumnSessions
	}
	for _, t := range l.inTheWayOf(own) {
		wait.Holders = append(wait.Holders, t.Owner)
	}
	for _, t := range l {
		competes := !admitted.columnFull(t.Limits)
		if wait.ForColumn {
			competes = t.Limits.Column == own.Limits.Column
		}
		if t.Stage == waiting && t.Number < own.Number && competes {
			wait.Ahead++
		}
	}
	return wait
}

// inTheWayOf returns the admitted tickets of a full column, or else all that are admitted.
func (l line) inTheWayOf(own ticket) line {
	admitted := l.admitted()
	if !admitted.columnFull(own.Limits) {
		return admitted
	}
	return slices.DeleteFunc(admitted, func(t ticket) bool { return t.Limits.Column != own.Limits.Column })
}
