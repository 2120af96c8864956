package changes

import (
	"context"
	"slices"

	"kangentic/gitboard/repo"
)

// Ends is where the two sides of a task's diff can be read.
type Ends struct {
	// From and To are commits. To is empty if there is no work, and From if it shares no history with the base.
	From, To repo.Hash
	// Checkout is the folder that holds To with the uncommitted files. It is empty if the diff takes in none.
	Checkout string
	// Partial says that landed work may begin before From.
	Partial bool
}

// Ends lets others count lines as the diff does. It writes nothing.
func (s *Service) Ends(ctx context.Context, name string) (Ends, error) {
	src, err := s.locate(ctx, name)
	if err != nil {
		return Ends{}, err
	}
	ends := Ends{From: src.from, To: src.to}
	ends.Partial = slices.ContainsFunc(src.gaps, func(gap DiffGap) bool { return gap.Cause == GapEarlierCommits })
	if src.checkout != nil {
		ends.Checkout = src.checkout.path
	}
	return ends, nil
}
