package session

import (
	"fmt"

	"kangentic/adapters/session/internal/queue"
	"kangentic/schema"
)

// QueueWait says what keeps a session in the queue.
type QueueWait struct {
	// ForColumn is true if its column is full, and false if it waits for one of all the places.
	ForColumn bool
	Places    int
	Holders   []PlaceHolder
	// Ahead counts the queued sessions that start first.
	Ahead int
}

// PlaceHolder is a session that has a place. It is the zero value for one that is in none of the stores.
type PlaceHolder struct {
	Store  string
	Record Record
}

// QueueFolder returns the folder that changes whenever the queue in Limits.Dir does.
func QueueFolder(dir string) string { return queue.Folder(dir) }

// QueueWaits returns the wait of each session in the queue of Limits.Dir. Stores are the folders to find sessions in.
func QueueWaits(dir string, stores []string) (map[schema.SessionID]QueueWait, error) {
	waits, err := queue.Waits(dir)
	if err != nil {
		return nil, fmt.Errorf("read the session queue: %w", err)
	}
	byStart := liveByStart(stores)
	bySession := map[schema.SessionID]QueueWait{}
	for owner, wait := range waits {
		described := QueueWait{ForColumn: wait.ForColumn, Places: wait.Places, Ahead: wait.Ahead}
		for _, holder := range wait.Holders {
			described.Holders = append(described.Holders, byStart[holder])
		}
		if waiter, known := byStart[owner]; known {
			bySession[waiter.Record.ID] = described
		}
	}
	return bySession, nil
}

// liveByStart passes over what it cannot read: another project's trouble is not the caller's.
func liveByStart(stores []string) map[string]PlaceHolder {
	found := map[string]PlaceHolder{}
	for _, store := range stores {
		files := folder(store)
		tasks, _ := tasksIn(files.liveDir())
		for _, task := range tasks {
			if state, exists, _ := files.latest(task); exists {
				found[state.StartID] = PlaceHolder{Store: store, Record: state.Record}
			}
		}
	}
	return found
}
