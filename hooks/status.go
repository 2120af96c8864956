package hooks

import (
	"context"
	"fmt"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Sharing says how far this clone's changes have got.
type Sharing struct {
	// Unshared counts the events that the upstream lacks. The next three add up to it.
	Unshared    int `json:"unshared"`
	Uncommitted int `json:"uncommitted"`
	Unpushed    int `json:"unpushed"`
	Waiting     int `json:"waiting"`
	// Files are the change files among them.
	Files []store.UnsentFile `json:"files"`
}

// Sharing counts the changes that teammates do not have yet.
func (p *Project) Sharing(ctx context.Context) (Sharing, error) {
	unshared, err := p.store.Unshared(ctx)
	sharing := Sharing{Unshared: unshared.Events(), Uncommitted: unshared.Journal, Files: orEmpty(unshared.Files)}
	for _, file := range unshared.Files {
		switch {
		case file.Committed:
			sharing.Unpushed += file.Events
		case file.WaitsOn != "":
			sharing.Waiting += file.Events
		default:
			sharing.Uncommitted += file.Events
		}
	}
	return sharing, err
}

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
	LayoutMissing  bool            `json:"layoutMissing"`
	Unapproved     []layout.Risk   `json:"unapproved"`
	Ghosts         []string        `json:"ghostColumns"`
	Problems       []store.Problem `json:"problems"`
	DeleteRequests []DeleteRequest `json:"deleteRequests"`
	// NeedsPerson lists the cards that are blocked, or wait at a gate or for room.
	NeedsPerson  []Task  `json:"needsPerson"`
	LiveSessions int     `json:"liveSessions"`
	Strays       []Stray `json:"straySessions"`
}

// Stray is a session that still runs for a card that someone else has moved on.
type Stray struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Reason  string        `json:"reason"`
}

// Status reports on sharing, the layout and sessions.
func (p *Project) Status(ctx context.Context) (status Status, err error) {
	status = Status{BoardBranch: p.layout.Branch, LayoutPending: p.layout.Pending, Unapproved: orEmpty(p.layout.Unapproved())}
	if upstream, ok := p.repo.Upstream(p.layout.Branch); ok {
		status.Upstream = fmt.Sprintf("%s/%s", upstream.Remote, upstream.Branch)
	}
	if p.layout.Unreadable != nil {
		status.LayoutError = p.layout.Unreadable.Error()
	}
	if status.LayoutUncommitted, err = p.layout.Uncommitted(); err != nil {
		return status, err
	}
	if status.LayoutUnshared, err = p.layout.Unshared(); err != nil {
		return status, err
	}
	if status.LayoutMissing, err = p.layout.Missing(); err != nil {
		return status, err
	}
	if status.Sharing, err = p.Sharing(ctx); err != nil {
		return status, err
	}
	pins, err := p.unapprovedPins(ctx)
	status.Unapproved = slices.Concat(status.Unapproved, pins, p.unapprovedDefinitions(p.layout.Layout.Columns))
	if err != nil {
		return status, err
	}
	status.Unapproved = orEmpty(status.Unapproved)
	live, err := p.liveSessions()
	if err != nil {
		return status, err
	}
	err = p.view(ctx, func(b *gitboard.Board) error {
		status.Tasks = b.CountIn(b.Columns...)
		status.Ghosts = []string{}
		status.Strays = []Stray{}
		for _, column := range b.Columns {
			if column.Ghost {
				status.Ghosts = append(status.Ghosts, column.Name)
			}
		}
		for _, record := range live {
			if stray := p.strayOf(b, record); stray.Reason != "" {
				status.Strays = append(status.Strays, stray)
			}
		}
		staged := slices.DeleteFunc(slices.Clone(b.Columns), func(c *gitboard.Column) bool { return c.Kind == "" })
		status.NeedsPerson, err = p.present(b, slices.DeleteFunc(b.In(staged...), func(card gitboard.Card) bool {
			stage := stageOf(&card, b.Columns.Of(card.Column))
			return stage != IsBlocked && stage != AtGate && stage != Heading
		})...)
		if err != nil {
			return err
		}
		status.DeleteRequests, err = p.deleteRequests(b)
		return err
	})
	status.LiveSessions = len(live)
	status.Problems = orEmpty(p.store.Problems())
	return status, err
}

func (p *Project) liveSessions() (live []session.Record, err error) {
	tasks, err := p.sessions.Tasks()
	for _, task := range tasks {
		record, _, err := p.sessions.Latest(task)
		if err != nil {
			return nil, err
		}
		if record.State.Live() {
			live = append(live, record)
		}
	}
	return live, err
}

// strayOf gives no Reason for a session whose card is where this clone last put it.
func (p *Project) strayOf(b *gitboard.Board, record session.Record) Stray {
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
			if column.Role != "" || e.Clone != p.clone && (e.At.After(record.StartedAt) || !column.AutoSpawn) {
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
