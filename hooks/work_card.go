package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/claims"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
	"kangentic/worktrees"
)

// lease keeps a claim alive from a goroutine, since starting a run can take longer than it lasts.
type lease struct {
	claim claims.Claim
	// lost ends when another worker has taken the claim over.
	lost context.Context
	stop func()
}

func (w *worker) renew(ctx context.Context, claim claims.Claim) (*lease, error) {
	own, err := repo.Open(w.repo.CommonDir) // a Repo is for one goroutine
	if err != nil {
		return nil, err
	}
	book := claims.Book{Repo: own, Remote: w.book.Remote, Author: w.book.Author}
	lost, lose := context.WithCancelCause(ctx)
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	l := &lease{claim: claim, lost: lost, stop: sync.OnceFunc(func() {
		close(stopping)
		<-stopped
		lose(nil)
	})}
	go func() {
		defer close(stopped)
		defer own.Close()
		for {
			select {
			case <-stopping:
				return
			case <-time.After(w.Lease / 3):
			}
			// Any other failure may have passed by the next time.
			var err error
			if l.claim, err = book.Hold(context.WithoutCancel(ctx), l.claim, w.clone, w.Lease); errors.Is(err, claims.ErrLost) {
				lose(errors.New("its lease ran out, and another worker took it over"))
				return
			}
		}
	}()
	return l, nil
}

// take runs a card that has just been claimed, if it still wants that: it may have been run since this worker looked.
func (w *worker) take(ctx context.Context, claim claims.Claim) error {
	l, err := w.renew(ctx, claim)
	if err != nil {
		return err
	}
	defer l.stop()
	var ready []claims.Claim
	if err = w.share(ctx); err == nil {
		ready, err = w.readyCards(ctx)
	}
	if err == nil && slices.ContainsFunc(ready, func(c claims.Claim) bool { return c.Arrival == claim.Arrival }) {
		since := time.Now().Truncate(time.Millisecond)
		refusal := w.begin(ctx, claim.Task)
		if task, err := w.task(ctx, claim.Task); refusal == nil || err != nil || task.Blocked {
			if task.Stage == InRun {
				w.warn(w.pushBranch(ctx, task.Branch)) // so that the card can go on elsewhere if this machine is lost
			}
			return w.finish(ctx, l, claim, since)
		}
		if _, full := errors.AsType[gitboard.FullError](refusal); !full { // it is ready again when there is room
			w.notifyf("warning: task %s cannot start here: %v", claim.Task, refusal)
			if task, err := w.find(ctx, string(claim.Task)); err == nil {
				w.refused[task.Arrival()] = true
			}
		}
	}
	l.stop()
	return errors.Join(err, w.book.Release(context.WithoutCancel(ctx), l.claim))
}

func (w *worker) begin(ctx context.Context, id schema.TaskID) error {
	return w.inTurn(id, func(t *turn) error {
		if _, err := t.locate(ctx); err != nil {
			return err
		}
		t.memory.Worker = true
		t.memory.Chain = 0
		t.worthRemembering = true
		if err := t.memory.Save(); err != nil { // before a run exists that could outlive this process
			return err
		}
		if t.card.IsHeading() {
			return t.proceed(ctx)
		}
		_, err := t.transit(ctx, change{task: id, intent: transition.Spawn, claimed: true, record: func(d *gitboard.Draft) error {
			return d.Move(id, runColumn(d.Columns, d.Columns.Of(d.Current(id).Column)), gitboard.Place{})
		}})
		return err
	})
}

// seeThrough picks up a claim that an earlier worker in this clone left.
func (w *worker) seeThrough(ctx context.Context, claim claims.Claim) error {
	claim, err := w.book.Hold(ctx, claim, w.clone, w.Lease)
	if errors.Is(err, claims.ErrLost) {
		return nil
	} else if err != nil {
		return err
	}
	l, err := w.renew(ctx, claim)
	if err != nil {
		return err
	}
	defer l.stop()
	return w.finish(ctx, l, claim, time.Time{})
}

// finish waits for the run to end, then pushes the branch, the events and the release, in that order.
func (w *worker) finish(ctx context.Context, l *lease, claim claims.Claim, since time.Time) error {
	id := claim.Task
	reason := "its worker is done with it"
	if err := w.follow(l.lost, id); ctx.Err() != nil {
		reason = "its worker was stopped"
	} else if err != nil {
		reason = err.Error()
	}
	ctx = context.WithoutCancel(ctx)
	if err := w.windUp(ctx, id, reason, since); err != nil {
		return err
	}
	if err := w.blockUnfinished(ctx, claim, w.clone, "its run was interrupted: "+reason); err != nil {
		return err
	}
	if err := w.share(ctx); err != nil {
		return err // the claim stays, so that nobody runs the card again
	}
	l.stop()
	if err := w.book.Release(ctx, l.claim); err != nil && !errors.Is(err, claims.ErrLost) {
		return err
	}
	task, err := w.task(ctx, id)
	if err == nil {
		w.Worked(task)
	}
	return err
}

// follow returns when the card has no run of this clone's. It syncs meanwhile, so that the team sees the run and can call it off.
func (w *worker) follow(ctx context.Context, id schema.TaskID) error {
	for {
		w.warn(w.share(ctx))
		w.sweep(ctx)
		slice, cancel := context.WithTimeout(ctx, w.Poll)
		err := w.store.Await(slice, func(b *gitboard.Board) (bool, error) {
			card, _ := b.Card(id)
			return card.Run.State != gitboard.Running || card.Run.Clone != w.clone, nil
		})
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

// windUp leaves nothing of a card on this machine that the remote lacks, since its next run may be elsewhere.
func (w *worker) windUp(ctx context.Context, id schema.TaskID, reason string, since time.Time) error {
	unlock, err := private.Lock(laneDir(w.repo.CommonDir, id, turnLane) + ".lock") // the verdict's move may be under way
	if err != nil {
		return err
	}
	defer unlock()
	return w.inTurn(id, func(t *turn) error {
		if err := errors.Join(t.settle(pendingMove, id), t.stopSession(ctx, id, session.StopOptions{Reason: reason})); err != nil {
			return err
		}
		if _, err := t.locate(ctx); err != nil && !errors.Is(err, errSuperseded) {
			return err
		}
		record, _, _ := t.sessions.Latest(id) // stopping it has read it
		// A claim that only moved the card has nothing to push, and its copy of the branch may be old.
		hadRun := record.Run != "" && !record.UpdatedAt.Before(since)
		failure := t.worktrees.CommitLeftovers(ctx, id)
		if failure == nil && t.card.Branch != "" && hadRun {
			failure = w.pushBranch(ctx, t.card.Branch)
		}
		if failure != nil {
			return t.block(ctx, id, func(card gitboard.Card) string {
				return fmt.Sprintf("its work is only on the worker's machine, since branch %s could not be pushed: %v", card.Branch, failure)
			})
		}
		_, err := t.worktrees.Release(ctx, id, worktrees.ReleaseOptions{})
		return err
	})
}

func (w *worker) pushBranch(ctx context.Context, branch schema.Branch) error {
	if branch == "" {
		return nil
	}
	ref := repo.BranchRef(branch)
	tip, err := w.repo.Resolve(ref)
	if tip == "" || err != nil {
		return err
	}
	refused, err := w.repo.Push(ctx, w.book.Remote, map[repo.Ref]repo.Hash{ref: tip}, true)
	return cmp.Or(err, refused[ref])
}
