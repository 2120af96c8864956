package status

import (
	"context"
	"fmt"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Status is how this clone stands.
type Status struct {
	BoardBranch schema.Branch `json:"boardBranch"`
	Upstream    string        `json:"upstream"`
	Tasks       int           `json:"tasks"`
	Sharing
	LayoutPending bool `json:"layoutPending"`
	// LayoutError says why the pending layout cannot be applied.
	LayoutError       string `json:"layoutError,omitempty"`
	LayoutUncommitted bool   `json:"layoutUncommitted"`
	LayoutUnshared    bool   `json:"layoutUnshared"`
	// LayoutMissing is true if only this clone's applied copy is left.
	LayoutMissing  bool                  `json:"layoutMissing"`
	Unapproved     []layout.Risk         `json:"unapproved"`
	Ghosts         []string              `json:"ghostColumns"`
	Problems       []store.Problem       `json:"problems"`
	DeleteRequests []local.DeleteRequest `json:"deleteRequests"`
	// NeedsPerson lists the cards that are blocked, or wait at a gate or for room.
	NeedsPerson  []view.Task `json:"needsPerson"`
	LiveSessions int         `json:"liveSessions"`
	Strays       []Stray     `json:"straySessions"`
}

// Stray is a session that still runs for a card that someone else has moved on.
type Stray struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Reason  string        `json:"reason"`
}

// Status reports on sharing, the layout and sessions.
func (s *Service) Status(ctx context.Context) (status Status, err error) {
	status = Status{BoardBranch: s.Layout.Branch, LayoutPending: s.Layout.Pending, Unapproved: view.OrEmpty(s.Layout.Unapproved())}
	if upstream, ok := s.Repo.Upstream(s.Layout.Branch); ok {
		status.Upstream = fmt.Sprintf("%s/%s", upstream.Remote, upstream.Branch)
	}
	if s.Layout.Unreadable != nil {
		status.LayoutError = s.Layout.Unreadable.Error()
	}
	if status.LayoutUncommitted, err = s.Layout.Uncommitted(); err != nil {
		return status, err
	}
	if status.LayoutUnshared, err = s.Layout.Unshared(); err != nil {
		return status, err
	}
	if status.LayoutMissing, err = s.Layout.Missing(); err != nil {
		return status, err
	}
	if status.Sharing, err = s.Sharing(ctx); err != nil {
		return status, err
	}
	pins, err := s.Consent.UnapprovedPins(ctx)
	status.Unapproved = slices.Concat(status.Unapproved, pins, s.Consent.UnapprovedDefinitions(s.Layout.Layout.Columns))
	if err != nil {
		return status, err
	}
	status.Unapproved = view.OrEmpty(status.Unapproved)
	live, err := s.Cards.LiveSessions()
	if err != nil {
		return status, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		status.Tasks = b.CountIn(b.Columns...)
		status.Ghosts = []string{}
		status.Strays = []Stray{}
		for _, column := range b.Columns {
			if column.Ghost {
				status.Ghosts = append(status.Ghosts, column.Name)
			}
		}
		for _, record := range live {
			if stray := s.strayOf(b, record); stray.Reason != "" {
				status.Strays = append(status.Strays, stray)
			}
		}
		staged := slices.DeleteFunc(slices.Clone(b.Columns), func(c *gitboard.Column) bool { return c.Kind == "" })
		status.NeedsPerson, err = s.Cards.Present(b, slices.DeleteFunc(b.In(staged...), func(card gitboard.Card) bool {
			stage := view.StageOf(&card, b.Columns.Of(card.Column))
			return stage != view.IsBlocked && stage != view.AtGate && stage != view.Heading
		})...)
		if err != nil {
			return err
		}
		status.DeleteRequests, err = s.Requests.List(func(id schema.TaskID) bool {
			card, known := b.Card(id)
			return known && !card.Deleted
		})
		return err
	})
	status.LiveSessions = len(live)
	status.Problems = view.OrEmpty(s.Store.Problems())
	return status, err
}

// strayOf gives no Reason for a session whose card is where this clone last put it.
func (s *Service) strayOf(b *gitboard.Board, record session.Record) Stray {
	task := b.Task(record.Task)
	if task == nil {
		return Stray{Task: record.Task, ShortID: string(record.Task), Reason: "its card is no longer on the board"}
	}
	stray := Stray{Task: task.ID, ShortID: b.ShortID(task.ID), Title: task.Title}
	column := b.Columns.Of(task.Column)
	for _, e := range slices.Backward(task.Events) {
		switch {
		case e.Kind == schema.Deleted && task.Deleted:
			stray.Reason = e.By.Name() + " deleted it"
			return stray
		case e.Kind == schema.Moved && !task.Deleted:
			if column.Role != "" || e.Clone != s.Clone.ID && (e.At.After(record.StartedAt) || !column.AutoSpawn) {
				stray.Reason = e.By.Name() + " moved it to " + column.Name
			}
			return stray
		}
	}
	if column.Role != "" {
		stray.Reason = "its card is in " + column.Name
	}
	return stray
}
