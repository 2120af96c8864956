package checks

import (
	"context"
	"errors"
	"slices"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

const (
	pollInterval = 25 * time.Millisecond
	// startLimit is how long a new process may take to show on the card.
	startLimit = 20 * time.Second
)

// Start is Verify in a process of its own. It returns once the card shows that.
func (s *Service) Start(ctx context.Context, name string) (Verified, error) {
	card, code, err := s.admit(ctx, name)
	if err != nil {
		return Verified{}, err
	}
	if err := s.checkPossible(card, code); err != nil {
		return Verified{}, err
	}
	before := s.States.LastRun(card.ID)
	if err := s.Detach(selfcall.Verify{Board: s.Clone.Home, Task: card.ID}); err != nil {
		return Verified{}, err
	}
	limited, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	hasBegun := func() bool { return s.States.IsRunning(card.ID) || !s.States.LastRun(card.ID).Equal(before) }
	err = poll(limited, hasBegun)
	if errors.Is(err, context.DeadlineExceeded) {
		return Verified{}, schema.Errorf("the checks have not begun; %s runs them here, and says why if they cannot",
			schema.OpVerify.On(card.ID))
	}
	if err != nil {
		return Verified{}, err
	}
	return s.Last(ctx, string(card.ID))
}

// Await is Last, once the task's checks are not running and its column has done what it does by itself.
// restart starts that again if its process has been killed.
func (s *Service) Await(ctx context.Context, name string, restart func(context.Context)) (Verified, error) {
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return Verified{}, err
	}
	// What an automation runs may be the very thing that is under way.
	if s.Caller.Actor == schema.ActorAutomation {
		return s.Last(ctx, string(found.ID))
	}
	const pollsPerRestart = 80
	polls := 0
	pending := local.Pending{Home: s.Clone.Home}
	err = poll(ctx, func() bool {
		polls++
		if polls%pollsPerRestart == 0 {
			restart(ctx)
		}
		return !slices.Contains(pending.All()[local.Arrived], found.ID) && !s.States.IsRunning(found.ID)
	})
	if err != nil {
		return Verified{}, err
	}
	s.Repo.Close() // to see what a landing has written meanwhile
	return s.Last(ctx, string(found.ID))
}

// poll is for the end of a process, which changes no file that could be watched.
func poll(ctx context.Context, holds func() bool) error {
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for !holds() {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
