package hooks

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Changes is how the board differs from when a watcher last looked. Quick changes to one thing come as one.
type Changes struct {
	// Tasks are new or changed, if only by a comment or their pull request's status.
	Tasks []Task
	// Removed were deleted, or left with a branch or a revert.
	Removed  []schema.TaskID
	Sessions []SessionChange
	// Layout is set if the layout in force has changed, or its files have.
	Layout *LayoutChange
}

// SessionChange is a task's latest session in this clone, after it has changed.
type SessionChange struct {
	Task    schema.TaskID `json:"task"`
	Session Session       `json:"session"`
}

// LayoutChange is how the layout stands after a change.
type LayoutChange struct {
	// Pending is true while the checkout's file waits for `kangentic apply`.
	Pending bool `json:"pending"`
}

// Watch calls look with no changes once it is watching, and then whenever this or any other
// process changes a task, a session or the layout. look gets a freshly opened project, and
// no lock is held while it runs. Watch returns when ctx ends or look fails.
func Watch(ctx context.Context, options Options, look func(*Project, Changes) error) error {
	files, err := watchFiles()
	if err != nil {
		return err
	}
	defer files.close()
	var seen *sight
	for {
		var changes Changes
		var now *sight
		p, err := Open(ctx, options)
		if err == nil {
			if now, changes, err = p.lookSince(ctx, seen, files); err != nil {
				p.Close()
			}
		}
		switch {
		case err == nil:
			if seen == nil || !reflect.ValueOf(changes).IsZero() {
				err = look(p, changes)
			}
			p.Close()
			if err != nil {
				return err
			}
			seen = now
		case ctx.Err() != nil:
		case seen == nil:
			return err
		default: // a half-written file, say; the next look makes up for this one
			options.Notify("warning: " + err.Error())
		}
		if !files.wait(ctx) {
			return nil
		}
	}
}

// sight is what a watcher has seen.
type sight struct {
	tasks    store.Mark
	sessions map[schema.TaskID]*Session
	pulls    pullRecords
	layout   schema.Layout
	version  string
}

// followInputs watches the files that the board, the layout and the sessions follow from, and more.
func (p *Project) followInputs(files *fileWatch, more ...string) (session.Inputs, error) {
	inputs, err := p.sessions.Inputs()
	if err != nil {
		return inputs, err
	}
	paths := slices.Concat(p.store.Inputs(), p.layout.Inputs(), (Settings{repo: p.repo}).paths(), slices.Collect(maps.Values(inputs.Records)), more)
	return inputs, files.follow(append(paths, p.pullsPath()), inputs.Roll, p.repo.CommonDir)
}

// lookSince finds no changes if seen is nil.
func (p *Project) lookSince(ctx context.Context, seen *sight, files *fileWatch) (now *sight, changes Changes, err error) {
	first := seen == nil
	if first {
		seen = &sight{sessions: map[schema.TaskID]*Session{}}
	}
	inputs, err := p.followInputs(files)
	if err != nil {
		return nil, changes, err
	}
	now = &sight{sessions: maps.Clone(seen.sessions), pulls: p.readPulls(), layout: p.layout.Layout, version: p.LayoutVersion()}

	ids, mark, err := p.store.Changed(ctx, seen.tasks)
	if !first {
		ids = slices.Compact(slices.Sorted(slices.Values(append(ids, now.pulls.changedSince(seen.pulls)...))))
	}
	now.tasks = mark
	if err == nil && len(ids) > 0 {
		changes.Tasks, changes.Removed, err = p.presentChanged(ctx, ids)
	}
	if err != nil {
		return nil, changes, err
	}

	// Only a session that has, or has just had, a supervisor can have changed.
	stirred := slices.Collect(maps.Keys(inputs.Records))
	names, complete := files.takeNames()
	for _, name := range names {
		stirred = append(stirred, schema.TaskID(name))
	}
	if !complete {
		stirred, err = p.sessions.Tasks()
		p.warn(err)
	}
	changes.Sessions = p.changedSessions(stirred, now.sessions)

	if first {
		return now, Changes{}, nil
	}
	if now.version != seen.version || !reflect.DeepEqual(now.layout, seen.layout) {
		changes.Layout = &LayoutChange{Pending: p.layout.Pending}
	}
	return now, changes, nil
}

func (p *Project) presentChanged(ctx context.Context, ids []schema.TaskID) (tasks []Task, removed []schema.TaskID, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		var cards []gitboard.Card
		removed = nil
		for _, id := range ids {
			if card, known := b.Card(id); known && !card.Deleted {
				cards = append(cards, card)
			} else {
				removed = append(removed, id)
			}
		}
		tasks, err = p.present(b, cards...)
		return err
	})
	return tasks, removed, err
}

// changedSessions brings known up to date for some tasks.
func (p *Project) changedSessions(ids []schema.TaskID, known map[schema.TaskID]*Session) (changes []SessionChange) {
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if !id.Valid() {
			continue
		}
		record, found, err := p.sessions.Latest(id)
		p.warn(err)
		if session := sessionOf(record); found && !reflect.DeepEqual(session, known[id]) {
			known[id] = session
			changes = append(changes, SessionChange{id, *session})
		}
	}
	return changes
}
