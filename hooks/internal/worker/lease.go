package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/claims"
)

// lease keeps a claim alive from a goroutine, since starting a run can take longer than a claim lasts.
type lease struct {
	// claim is the goroutine's until stop has returned.
	claim claims.Claim
	// lost ends when another worker has taken the claim over.
	lost context.Context
	stop func()
}

func (r *round) keepAlive(ctx context.Context, claim claims.Claim) (*lease, error) {
	own, err := repo.Open(r.rooms.Clone.Home.Clone.GitDir) // a Repo is for one goroutine
	if err != nil {
		return nil, err
	}
	book := r.book
	book.Repo = own
	lost, lose := context.WithCancelCause(ctx)
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	l := &lease{claim: claim, lost: lost}
	l.stop = sync.OnceFunc(func() {
		close(stopping)
		<-stopped
		lose(nil)
	})
	go func() {
		defer close(stopped)
		defer own.Close()
		for {
			select {
			case <-stopping:
				return
			case <-time.After(r.work.Lease / 3):
			}
			renewed, err := book.Hold(context.WithoutCancel(ctx), l.claim, r.rooms.Clone.ID, r.work.Lease)
			l.claim = renewed
			// Any other failure may have passed by the next time.
			if errors.Is(err, claims.ErrLost) {
				lose(errors.New("its lease ran out, and another worker took it over"))
				return
			}
		}
	}()
	return l, nil
}
