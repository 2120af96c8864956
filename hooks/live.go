package hooks

import (
	"context"

	"kangentic/hooks/internal/live"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/open"
)

// WatchLayout calls look with a freshly opened project now, and whenever either
// layout file or the checked-out branch changes. It returns when ctx ends or look fails.
func WatchLayout(ctx context.Context, options Options, look func(*Project) error) error {
	return live.WatchLayout(ctx, options, func(rooms *open.Rooms) error { return look(&Project{rooms: rooms}) })
}

// Lookout takes Overviews, and sleeps between them until one would differ. It is for one goroutine.
type Lookout = live.Lookout

// NewLookout returns one whose Wait also ends on a value from wake.
func NewLookout(wake <-chan struct{}) (*Lookout, error) {
	return live.NewLookout(wake)
}

// AllSessions returns the live and failed sessions of every project where this
// user has started an agent: those that are running, then waiting, then failed, then the rest.
func AllSessions(ctx context.Context, lines Notify) ([]SessionPointer, error) {
	return live.AllSessions(ctx, notify.ToLines(lines)), nil
}

// Changes is how the board differs from when a watcher last looked. Quick changes to one thing come as one.
type Changes = live.Changes

// SessionChange is a task's latest session in this clone, after it has changed.
type SessionChange = live.SessionChange

// LayoutChange is how the layout stands after a change.
type LayoutChange = live.LayoutChange

// Watch calls look with no changes once it is watching, and then whenever this or any other
// process changes a task, a session or the layout. look gets a freshly opened project, and
// no lock is held while it runs. Watch returns when ctx ends or look fails.
func Watch(ctx context.Context, options Options, look func(*Project, Changes) error) error {
	return live.Watch(ctx, options, func(rooms *open.Rooms, changes Changes) error {
		return look(&Project{rooms: rooms}, changes)
	})
}
