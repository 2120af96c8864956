package status

import (
	"context"

	"kangentic/gitboard/notes"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Card is a task with the further indicators of a live board.
type Card struct {
	view.Task
	Shift local.Shift
	// Behind counts the commits of the base that its worktree lacks.
	Behind      int
	FetchFailed bool
	// Uncommitted counts the uncommitted files in its worktree. It is 0 until they are counted, and during a turn.
	Uncommitted int
	// Unfinished counts the tasks that it waits for and that are not done.
	Unfinished  int
	DeleteAsked bool
	// UnsentThreads counts the open threads that hold something that its agent has not been given.
	UnsentThreads int
	// Done is true if it is in the column for finished tasks.
	Done bool
	// Teammate is its latest session, if that is another clone's.
	Teammate *schema.Pointer
}

// NeedsPerson reports whether the card has an Attention.
func (c *Card) NeedsPerson() bool { return c.Attention != nil }

// Standing says what the card is doing or waiting for.
func (c *Card) Standing() view.Standing { return view.StandingOf(&c.Task, c.indicators()) }

func (c *Card) indicators() view.Indicators {
	return view.Indicators{Shifting: c.Shift != "", Teammate: c.Teammate}
}

// addIndicators only warns of what it cannot read: a board that lacks an indicator is better than none.
func (s *Service) addIndicators(ctx context.Context, cards map[schema.TaskID]*Card) {
	s.addTeammates(ctx, cards)
	shifts := s.Shifts.All()
	for id, card := range cards {
		card.Shift = shifts[id]
		card.DeleteAsked = card.Needs(view.AttentionDelete)
		if card.Worktree != "" {
			s.addBase(card)
		}
		if card.Worktree != "" && card.OpenThreads > 0 {
			unsent, err := s.Threads.CountUnsent(ctx, id)
			s.Notices.Warn(err)
			card.UnsentThreads = unsent
		}
	}
}

func (s *Service) addTeammates(ctx context.Context, cards map[schema.TaskID]*Card) {
	pointers, err := notes.Read(ctx, s.Repo)
	s.Notices.Warn(err)
	// A task's last pointer decides.
	for _, pointer := range pointers {
		card := cards[pointer.Task]
		if card == nil {
			continue
		}
		if pointer.Clone == s.Clone.ID {
			card.Teammate = nil
		} else {
			card.Teammate = &pointer
		}
	}
}

// addBase says how a card's worktree stands to its base.
func (s *Service) addBase(card *Card) {
	worktree, found, _ := s.Worktrees.Lookup(card.ID) // Present has reported any error
	if !found {
		return
	}
	card.Behind = card.Work.Behind
	card.FetchFailed = worktree.FetchFailed
}
