package branches

import (
	"cmp"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
	"kangentic/worktrees"
)

func (s *Service) BaseOf(card *gitboard.Card) schema.Branch {
	return cmp.Or(card.Base, s.DefaultBases()[0])
}

func (s *Service) DefaultBases() []schema.Branch {
	return slices.DeleteFunc([]schema.Branch{s.Layout.Layout.DefaultBaseBranch, s.Config.Git.DefaultBaseBranch, s.Layout.Branch},
		func(branch schema.Branch) bool { return branch == "" })
}

// Request describes a card's branch to the worktrees' manager.
func (s *Service) Request(card gitboard.Card) worktrees.Request {
	request := worktrees.Request{Task: card.ID, Title: card.Title, Branch: card.Branch, Base: card.Base, DefaultBases: s.DefaultBases()}
	if card.Branch != "" && card.StartedIn != s.Clone.ID {
		request.StartedBy = cmp.Or(string(card.StartedBy), "whoever started it")
	}
	return request
}
