package arrival

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/land"
	"kangentic/schema"
	"kangentic/worktrees"
)

// landByItself returns why the card waits for a person instead, if it does.
func (s *Service) landByItself(ctx context.Context, v *visit) error {
	if err := s.needsPerson(v); err != nil {
		return fmt.Errorf("it does not land by itself, since %w", err)
	}
	vet := func(ctx context.Context, candidate worktrees.LandResult, tree repo.Hash) error {
		return s.vet(ctx, v, candidate, tree)
	}
	landed, err := s.Land.LandUnattended(ctx, v.card.ID, vet)
	if err == nil && !landed.Succeeded() {
		err = notLandedError{reason: landed.Reason, uncommitted: landed.Outcome == land.Uncommitted}
	}
	if err != nil {
		return fmt.Errorf("it did not land by itself: %w", err)
	}
	return nil
}

// notLandedError is a landing that was tried, and stopped.
type notLandedError struct {
	reason      string
	uncommitted bool
}

func (e notLandedError) Error() string { return e.reason }

func (s *Service) needsPerson(v *visit) error {
	checks, err := s.Layout.Checks()
	switch {
	case !s.Layout.Allows(layout.AutoLandRisk(v.column)):
		return schema.Errorf("autoLand is not approved in this clone (%s shows it and asks)", schema.OpApply.Action())
	case err != nil:
		return err
	case len(checks) == 0:
		return errors.New("the board has no checks")
	case v.arrival.Actor == schema.ActorAgent:
		return errors.New("an agent moved the card there")
	case v.awaitsPick && v.arrival.Actor != schema.ActorPerson:
		return errors.New("it is an attempt that no person has picked")
	case v.mover == schema.ActorAgent:
		return errors.New("an agent set off the moves that brought the card there")
	}
	return nil
}

// vet judges exactly what would land, before any of it runs.
func (s *Service) vet(ctx context.Context, v *visit, candidate worktrees.LandResult, tree repo.Hash) error {
	changed, err := s.Rules.RulesChanged(ctx, candidate.Onto, tree)
	if err != nil {
		return err
	}
	if len(changed) > 0 {
		const named = 3
		return fmt.Errorf("its work changes the layout, the definitions or the hooks (%s), which is for a person to land",
			strings.Join(changed[:min(len(changed), named)], ", "))
	}
	if v.arrival.Actor == schema.ActorPerson {
		return nil
	}
	own, err := s.Repo.Resolve(repo.BranchRef(candidate.Branch))
	if err == nil && own != candidate.Tip {
		return errors.New("its branch has commits that came from a teammate, and no person moved the card")
	}
	return err
}
