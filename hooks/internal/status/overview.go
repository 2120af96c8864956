package status

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/notes"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Viewpoint says which part of the board someone is looking at.
type Viewpoint struct {
	// Filter's Backlog asks for the backlog beside To Do. Its All and Column are ignored.
	view.Filter
	Words string
	// Rows has the row around which Reach cards each way are read: see Stack.Row.
	Rows  map[schema.ColumnID]int
	Reach int
	// Focus is read with its neighbours, wherever it has gone.
	Focus schema.TaskID
	// Everywhere asks for the sessions of all projects.
	Everywhere bool
}

// Overview is what a live board shows. It reads only the cards in reach, so that its cost hardly grows with the board.
type Overview struct {
	Project string
	Columns []Stack
	Cards   map[schema.TaskID]*Card
	Backlog int
	Status  Status
	// Notifications are oldest first.
	Notifications []automation.Notification
	Shortcuts     []consent.Shortcut
	Sessions      []records.SessionPointer
	Config        schema.Config
}

// Stack is a column with the cards that pass the filter, in order.
type Stack struct {
	gitboard.Column
	IDs []schema.TaskID
	// Total counts the cards that the filter hides too.
	Total int
}

// Card is a task with the further indicators of a live board.
type Card struct {
	view.Task
	Shift local.Shift
	// Behind counts the commits of the base that its worktree lacks.
	Behind      int
	FetchFailed bool
	// Unfinished counts the tasks that it waits for and that are not done.
	Unfinished  int
	DeleteAsked bool
	// Teammate is its latest session, if that is another clone's.
	Teammate *schema.Pointer
}

// Row returns its entry in rows, within its cards. With none that is the first, or in Done the latest to arrive.
func (s *Stack) Row(rows map[schema.ColumnID]int) int {
	row, set := rows[s.ID]
	if !set && s.Role == schema.RoleDone {
		row = len(s.IDs)
	}
	return max(min(row, len(s.IDs)-1), 0)
}

// NeedsPerson reports whether nothing more happens to the card until a person acts.
func (c *Card) NeedsPerson() bool {
	if c.Stage == view.IsBlocked || c.Stage == view.AtGate || c.DeleteAsked {
		return true
	}
	s := c.Session
	return s != nil && c.Shift == "" && (s.State == schema.SessionWaiting && s.RetryAt.IsZero() || s.State == schema.SessionFailed && c.Worktree != "")
}

func (s *Service) Overview(ctx context.Context, from Viewpoint) (o Overview, err error) {
	o = Overview{Project: s.Clone.Name(), Shortcuts: s.Consent.Shortcuts(), Config: *s.Config}
	if o.Status, err = s.Status(ctx); err != nil {
		return o, err
	}
	o.Notifications, err = automation.Inbox(s.Clone.Home).Read()
	s.Notices.Warn(err)
	// Any card that may need a person is read, however far it is out of sight.
	always, err := s.Sessions.Tasks()
	s.Notices.Warn(err)
	for _, task := range o.Status.NeedsPerson {
		always = append(always, task.ID)
	}
	for _, request := range o.Status.DeleteRequests {
		always = append(always, request.Task)
	}
	slices.Sort(always)
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		o.Columns = from.stacks(b)
		o.Backlog = b.CountIn(gitboard.Backlog())
		cards := from.inReach(b, o.Columns, always)
		tasks, err := s.Cards.Present(b, cards...)
		o.Cards = make(map[schema.TaskID]*Card, len(tasks))
		for i, task := range tasks {
			o.Cards[task.ID] = &Card{Task: task, Unfinished: len(b.Unfinished(cards[i]))}
		}
		return err
	})
	s.addIndicators(ctx, o)
	return o, err
}

func (v Viewpoint) stacks(b *gitboard.Board) (stacks []Stack) {
	columns := b.Columns
	if v.Backlog {
		columns = gitboard.Columns{gitboard.Backlog(), b.Columns[0]}
	}
	for _, column := range columns {
		stacks = append(stacks, Stack{Column: *column, Total: b.CountIn(column)})
	}
	for i, id := range b.Matching(gitboard.Selection{Columns: columns, Words: v.Words, Rejects: view.Rejecting(v.Filter)}) {
		stacks[i].IDs = append(stacks[i].IDs, id)
	}
	return slices.DeleteFunc(stacks, func(s Stack) bool { return s.Archived && s.Role == "" && s.Total == 0 })
}

func (v Viewpoint) inReach(b *gitboard.Board, stacks []Stack, always []schema.TaskID) (cards []gitboard.Card) {
	for _, stack := range stacks {
		centre := stack.Row(v.Rows)
		focus := slices.Index(stack.IDs, v.Focus)
		near := func(row, other int) bool { return max(row-other, other-row) <= v.Reach }
		for row, id := range stack.IDs {
			_, wanted := slices.BinarySearch(always, id)
			if wanted && stack.Role == "" || wanted && stack.Kind != "" || near(row, centre) || focus >= 0 && near(row, focus) {
				card, _ := b.Card(id)
				cards = append(cards, card)
			}
		}
	}
	return cards
}

// addIndicators only warns: a board that lacks one is better than none.
func (s *Service) addIndicators(ctx context.Context, o Overview) {
	pointers, err := notes.Read(ctx, s.Repo)
	s.Notices.Warn(err)
	for _, pointer := range pointers {
		if card := o.Cards[pointer.Task]; card != nil {
			card.Teammate = nil
			if pointer.Clone != s.Clone.ID {
				card.Teammate = &pointer
			}
		}
	}
	shifts := s.Shifts.All()
	for id, card := range o.Cards {
		card.Shift = shifts[id]
		card.DeleteAsked = slices.ContainsFunc(o.Status.DeleteRequests, func(r local.DeleteRequest) bool { return r.Task == id })
		if card.Worktree == "" {
			continue
		}
		if worktree, found, _ := s.Worktrees.Lookup(id); found { // present has reported any error
			card.FetchFailed = worktree.FetchFailed
			card.Behind, err = s.Worktrees.Behind(worktree)
			s.Notices.Warn(err)
		}
	}
}
