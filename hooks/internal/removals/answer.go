package removals

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Answer says which removals to recover or accept. By default, those are the ones that wait for an answer.
type Answer struct {
	// Commits holds the starts of the commits' hashes. They may also be older or accepted removals.
	Commits []string
	// All includes the older and the accepted removals.
	All bool
}

// Outcome says what an answer did.
type Outcome struct {
	Recovered []store.Removal `json:"recovered"`
	Accepted  []store.Removal `json:"accepted"`
	// Others are the removals that it left as they were.
	Others []store.Removal `json:"others"`
	// RemovalsUnknown is true in a clone that lacks history, and so may not see every removal.
	RemovalsUnknown bool `json:"removalsUnknown"`
}

// unrecovered lists the states from which a removal can be recovered.
func unrecovered() []store.RemovalState {
	return []store.RemovalState{store.RemovalOpen, store.RemovalAccepted, store.RemovalOlder}
}

// List changes nothing, and gives every removal among the Others.
func (s *Service) List(ctx context.Context) (Outcome, error) {
	defer s.Board.Report(ctx)
	outcome := Outcome{
		Recovered:       []store.Removal{},
		Accepted:        []store.Removal{},
		RemovalsUnknown: s.Store.RemovalsUnknown(),
	}
	var err error
	outcome.Others, err = s.Store.Removals(ctx, append(unrecovered(), store.RemovalRecovered)...)
	return outcome, err
}

// ListOf is List for the commits whose hashes start with these names.
func (s *Service) ListOf(ctx context.Context, names []string) (Outcome, error) {
	outcome, err := s.List(ctx)
	if err != nil {
		return outcome, err
	}
	commits, err := commitsNamed(outcome.Others, names)
	if err != nil {
		return Outcome{}, err
	}
	outcome.Others = slices.DeleteFunc(outcome.Others, func(removal store.Removal) bool {
		return !slices.Contains(commits, removal.Commit)
	})
	return outcome, nil
}

// Recover brings removed files back as unshared changes. It starts no agent.
func (s *Service) Recover(ctx context.Context, answer Answer) (Outcome, error) {
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return Outcome{}, err
	}
	choice, err := s.choose(ctx, answer)
	if err != nil {
		return Outcome{}, err
	}
	recovered, err := s.recover(ctx, choice)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.listBesides(ctx, recovered)
	outcome.Recovered = recovered
	return outcome, err
}

func (s *Service) recover(ctx context.Context, choice store.RemovalChoice) ([]store.Removal, error) {
	recovered, err := s.Store.Recover(ctx, choice)
	if err != nil {
		return nil, err
	}
	for _, removal := range recovered {
		if needsCommit(removal) {
			s.Notices.Tell(commitBeforePush(removal))
		}
	}
	return recovered, nil
}

// Accept lets removed files go. Once that is shared, nobody on the team is asked about them.
func (s *Service) Accept(ctx context.Context, answer Answer) (Outcome, error) {
	if err := s.Caller.NeedsPerson(schema.OpRecover.Action().With("accept", "")); err != nil {
		return Outcome{}, err
	}
	person, err := s.Identity()
	if err != nil {
		return Outcome{}, err
	}
	choice, err := s.choose(ctx, answer)
	if err != nil {
		return Outcome{}, err
	}
	choice.States = []store.RemovalState{store.RemovalOpen} // no other is asked about
	accepted, err := s.Store.Accept(ctx, person, choice)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.listBesides(ctx, accepted)
	outcome.Accepted = accepted
	return outcome, err
}

func (s *Service) listBesides(ctx context.Context, answered []store.Removal) (Outcome, error) {
	outcome, err := s.List(ctx)
	outcome.Others = slices.DeleteFunc(outcome.Others, func(other store.Removal) bool {
		return slices.ContainsFunc(answered, func(r store.Removal) bool {
			return r.Commit == other.Commit && r.State == other.State
		})
	})
	return outcome, err
}

func (s *Service) choose(ctx context.Context, answer Answer) (store.RemovalChoice, error) {
	if len(answer.Commits) == 0 && !answer.All {
		return store.RemovalChoice{States: []store.RemovalState{store.RemovalOpen}}, nil
	}
	choice := store.RemovalChoice{States: unrecovered()}
	if len(answer.Commits) == 0 {
		return choice, nil
	}
	known, err := s.List(ctx)
	if err != nil {
		return choice, err
	}
	choice.Commits, err = commitsNamed(known.Others, answer.Commits)
	return choice, err
}

func commitsNamed(removals []store.Removal, names []string) ([]repo.Hash, error) {
	var commits []repo.Hash
	for _, name := range names {
		named, err := byCommit(removals, name)
		if err != nil {
			return nil, err
		}
		commits = append(commits, commitsOf(named)...)
	}
	return commits, nil
}

// byCommit returns the removals of the one commit whose hash starts with name.
func byCommit(removals []store.Removal, name string) ([]store.Removal, error) {
	const shortestHash = 4
	named := slices.DeleteFunc(slices.Clone(removals), func(removal store.Removal) bool {
		return len(name) < shortestHash || !strings.HasPrefix(string(removal.Commit), strings.ToLower(name))
	})
	if len(named) == 0 {
		return nil, schema.Unknown.Lookupf("commit", name,
			"%q is not the hash of a commit whose removed files are still missing; %s lists those",
			name, schema.OpRecover.Action().With("dry-run", ""))
	}
	if len(slices.Compact(commitsOf(named))) > 1 {
		return nil, schema.Invalid.Lookupf("commit", name, "%q is the start of several commits; give more of the hash", name)
	}
	return named, nil
}
