package records

import (
	"cmp"
	"context"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// WritePointer notes a session on the commit at its branch's tip.
func WritePointer(ctx context.Context, clone home.Clone, record session.Record) error {
	// The session's own checkout decides the identity and HEAD, while it is there.
	r, err := repo.Open(record.Dir)
	if err != nil || r.Home() != clone {
		if r, err = repo.Open(clone.GitDir); err != nil {
			return err
		}
	}
	defer r.Close()
	var tip repo.Hash
	for _, ref := range []repo.Ref{repo.BranchRef(record.Branch), repo.Head} {
		if tip == "" && ref != repo.BranchRef("") {
			if tip, err = r.Resolve(ref); err != nil {
				return err
			}
		}
	}
	if tip == "" {
		return nil // there is no commit to put a note on
	}
	id, err := store.New(r, store.Options{}).Clone()
	if err != nil {
		return err
	}
	person, err := local.IdentityOf(ctx, r)()
	if err != nil {
		return err
	}
	return notes.Append(ctx, r, tip, PointerOf(record, person, id))
}

func PointerOf(record session.Record, by schema.Person, clone schema.CloneID) schema.Pointer {
	return schema.Pointer{
		Format: schema.Format, Session: record.ID, At: record.UpdatedAt, Task: record.Task, Agent: record.Agent,
		AgentSession: string(record.Conversation), Track: record.Track, Branch: record.Branch, State: record.State,
		Usage: view.UsageOf(record), By: by, Clone: clone,
	}
}

// SessionPointer is a session of this clone or of a teammate's.
type SessionPointer struct {
	schema.Pointer
	Local   bool   `json:"local"`
	ShortID string `json:"shortId"`
	Title   string `json:"title"`
	// Reason and LastMessage are known only for a local session.
	Reason      string `json:"reason,omitempty"`
	LastMessage string `json:"lastMessage,omitempty"`
	// Project is set in a list of several projects' sessions.
	Project string `json:"project,omitempty"`
	// Need says why the session needs a person, and is set in the same list.
	Need view.Need `json:"-"`
}

// List returns the sessions of a task, or with no name of all tasks, oldest first.
func (s *Service) List(ctx context.Context, name string) ([]SessionPointer, error) {
	sessions, err := s.allSessions(ctx)
	if err != nil {
		return nil, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		if name != "" {
			task, err := b.FindEvenDeleted(name)
			if err != nil {
				return err
			}
			sessions = slices.DeleteFunc(sessions, func(s SessionPointer) bool { return s.Task != task.ID })
		}
		for i, s := range sessions {
			card, _ := b.Card(s.Task)
			sessions[i].ShortID, sessions[i].Title = b.ShortID(s.Task), card.Title
		}
		return nil
	})
	return sessions, err
}

// allSessions prefers a local record to its note, which is written only at starts and stops.
func (s *Service) allSessions(ctx context.Context) ([]SessionPointer, error) {
	pointers, err := notes.Read(ctx, s.Repo)
	if err != nil {
		return nil, err
	}
	byID := map[schema.SessionID]SessionPointer{}
	for _, pointer := range pointers {
		byID[pointer.Session] = SessionPointer{Pointer: pointer, Local: pointer.Clone == s.Clone.ID}
	}
	tasks, err := s.Sessions.Tasks()
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		records, err := s.Sessions.History(task)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			byID[record.ID] = SessionPointer{
				Pointer: PointerOf(record, byID[record.ID].By, s.Clone.ID), Local: true, Reason: record.Reason, LastMessage: record.LastMessage,
			}
		}
	}
	sessions := make([]SessionPointer, 0, len(byID))
	for _, s := range byID {
		sessions = append(sessions, s)
	}
	slices.SortFunc(sessions, func(a, b SessionPointer) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Session, b.Session)) })
	return sessions, nil
}
