package cards

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// queueReader says what holds the places of any number of queued sessions. It reads nothing until it is asked.
type queueReader struct {
	board *gitboard.Board
	read  func() queueState
}

type queueState struct {
	waits map[schema.SessionID]session.QueueWait
	// projects has the path of each other project, by its folder of sessions.
	projects map[string]string
}

func (s *Service) newQueueReader(b *gitboard.Board) queueReader {
	return queueReader{board: b, read: sync.OnceValue(s.readQueue)}
}

func (s *Service) readQueue() queueState {
	own := s.Clone.Home.Clone
	stores := []string{own.Sessions()}
	state := queueState{projects: map[string]string{}}
	clones, _ := local.KnownClones() // the sessions of one that cannot be read stay nameless
	for _, clone := range clones {
		if clone != own {
			stores = append(stores, clone.Sessions())
			state.projects[clone.Sessions()] = strings.TrimSuffix(clone.GitDir, string(filepath.Separator)+".git")
		}
	}
	var err error
	state.waits, err = session.QueueWaits(home.CurrentUser().Queue(), stores)
	s.Notices.Warn(err)
	return state
}

// of returns nil for a session that is not queued.
func (q queueReader) of(record *session.Record) *view.Queue {
	if record.State != schema.SessionQueued {
		return nil
	}
	wait, found := q.read().waits[record.ID]
	if !found {
		return nil
	}
	queue := &view.Queue{Limit: view.SessionsLimit, Places: wait.Places, Ahead: wait.Ahead, Holders: []view.PlaceHolder{}}
	if wait.ForColumn {
		queue.Limit = view.ColumnLimit
	}
	for _, holder := range wait.Holders {
		queue.Holders = append(queue.Holders, q.describe(holder))
	}
	slices.SortStableFunc(queue.Holders, func(a, b view.PlaceHolder) int { return cmp.Compare(busyness(a), busyness(b)) })
	return queue
}

func (q queueReader) describe(holder session.PlaceHolder) view.PlaceHolder {
	record := holder.Record
	described := view.PlaceHolder{
		Task:    record.Task,
		Project: q.read().projects[holder.Store],
		Branch:  record.Branch,
		Agent:   record.Agent,
		State:   record.State,
	}
	if card, known := q.board.Card(record.Task); known && described.Project == "" {
		described.ShortID = q.board.ShortID(card.ID)
		described.Title = card.Title
	}
	return described
}

// busyness puts first the sessions whose places a person can most easily free.
func busyness(holder view.PlaceHolder) int {
	switch holder.State {
	case schema.SessionIdle:
		return 0
	case schema.SessionWaiting:
		return 1
	}
	return 2
}
