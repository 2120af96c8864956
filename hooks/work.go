package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/claims"
	"kangentic/schema"
)

// Work says what a worker serves, and how.
type Work struct {
	// Columns is empty for every agent and script column.
	Columns []string
	// Once ends the work when nothing is ready.
	Once        bool
	Lease, Poll time.Duration
	// Worked is told of each card that the worker is done with.
	Worked func(Task)
}

// worker is one look at the board. Each has a Project of its own, so that it follows the layout and the config.
type worker struct {
	*Project
	Work
	book claims.Book
	// refused holds the cards that could not start on this machine. They are left to the others.
	refused map[schema.EventID]bool
}

// RunWorker claims ready cards and runs them, one at a time, until ctx ends.
func RunWorker(ctx context.Context, options Options, work Work) error {
	p, err := Open(ctx, options)
	if err != nil {
		return err
	}
	unlock, alone, err := private.TryLock(p.workLockPath())
	p.Close()
	if err != nil {
		return err
	}
	defer unlock()
	if !alone {
		return errors.New("a worker is already running in this clone; give each its own")
	}
	if err := p.caller.needsPerson("work"); err != nil {
		return err
	}
	refused := map[schema.EventID]bool{}
	for first := true; ctx.Err() == nil; first = false {
		busy, err := lookForWork(ctx, options, worker{Work: work, refused: refused})
		switch {
		case ctx.Err() != nil:
		case err != nil && (work.Once || first):
			return err
		case err != nil:
			options.Notify("warning: " + err.Error()) // the remote may be back at the next look
		case busy:
			continue
		case work.Once && len(refused) > 0:
			return fmt.Errorf("%s could not start here; the warnings say why", gitboard.Count(len(refused), "card"))
		case work.Once:
			return nil
		}
		select {
		case <-time.After(work.Poll):
		case <-ctx.Done():
		}
	}
	return nil
}

func (p *Project) workLockPath() string { return filepath.Join(p.repo.StateDir(), "work.lock") }

func (p *Project) workerIsAlive() bool {
	unlock, free, err := private.TryLock(p.workLockPath())
	if free {
		unlock()
	}
	return !free && err == nil
}

// lookForWork deals with at most one card, and reports whether to look again at once.
func lookForWork(ctx context.Context, options Options, w worker) (busy bool, err error) {
	if w.Project, err = Open(ctx, options); err != nil {
		return false, err
	}
	defer w.Close()
	w.caller = caller{Actor: schema.ActorAutomation}
	w.unattended = true
	upstream, hasRemote := w.repo.Upstream(w.layout.Branch)
	author, err := w.identity()
	if !hasRemote {
		err = errors.New("a worker shares out cards through the board's remote, and there is none; add one with `git remote add origin URL`")
	}
	if err != nil {
		return false, err
	}
	w.book = claims.Book{Repo: w.repo, Remote: upstream.Remote, Author: author}
	// Claims come first: a worker pushes its events before it gives up its claim.
	held, err := w.book.Fetch(ctx)
	if err == nil {
		err = w.share(ctx)
	}
	if err != nil {
		return false, err
	}
	for _, claim := range held {
		if claim.Clone == w.clone {
			return true, w.seeThrough(ctx, claim) // from before this worker was restarted
		} else if time.Now().After(claim.Expires) {
			return true, w.blockExpired(ctx, claim)
		}
	}
	ready, err := w.readyCards(ctx)
	for _, claim := range ready {
		if _, taken := held[claim.Task]; taken {
			continue
		}
		if claim, err = w.book.Hold(ctx, claim, w.clone, w.Lease); !errors.Is(err, claims.ErrLost) {
			if err != nil {
				return false, err
			}
			return true, w.take(ctx, claim)
		}
		busy = true
		err = nil
	}
	return busy, err
}

// share is a sync that says nothing.
func (w *worker) share(ctx context.Context) error {
	_, err := w.store.Sync(ctx, store.SyncOptions{Author: w.book.Author})
	return err
}

// served returns the columns whose cards the worker takes.
func (w *worker) served(columns gitboard.Columns) (served gitboard.Columns, err error) {
	for _, name := range w.Columns {
		column, err := columns.Find(name)
		if err != nil {
			return nil, err
		}
		served = append(served, column)
		if !runColumn(columns, column).Runs() {
			return nil, fmt.Errorf("a worker cannot serve %s, where no run ends in a verdict; give the column the kind agent or script", column.Name)
		}
	}
	if len(w.Columns) == 0 {
		served = slices.DeleteFunc(slices.Clone(columns), func(c *gitboard.Column) bool { return !c.Runs() })
	}
	if len(served) == 0 {
		err = errors.New("no column is of the kind agent or script, so there is nothing to serve; `kangentic column edit NAME --kind agent` makes one")
	}
	return served, err
}

// runColumn is where a column's cards are run: for To Do, in the next.
func runColumn(columns gitboard.Columns, column *gitboard.Column) *gitboard.Column {
	if next, err := columns.Next(column); err == nil && column.Role == schema.RoleTodo && column.Kind == "" {
		return next
	}
	return column
}

// readyCards lists, as claims to make, the cards that can run and those that a worker left waiting for room that there now is.
func (w *worker) readyCards(ctx context.Context) (ready []claims.Claim, err error) {
	startable, err := w.Ready(ctx, Filter{})
	if err != nil {
		return nil, err
	}
	entering := map[schema.TaskID]*gitboard.Column{}
	err = w.view(ctx, func(b *gitboard.Board) error {
		served, err := w.served(b.Columns)
		slices.Reverse(served) // what is nearest to done goes first
		ready = nil
		for _, card := range b.In(served...) {
			column := b.Columns.Of(card.Column)
			target := runColumn(b.Columns, column)
			wanted := slices.ContainsFunc(startable, func(t Task) bool { return t.ID == card.ID })
			if card.IsHeading() {
				workflow, _ := b.WorkflowOf(card)
				target = b.Columns.Of(card.Heading)
				wanted = card.Run.ByWorker && workflow.Run.State != gitboard.Blocked
			} else if _, enrolled := b.WorkflowOf(card); enrolled && column.Unstarted() {
				wanted = false // the clone that runs its workflow sends it off
			}
			if !wanted || target != column && checkRoom(b, target, nil) != nil {
				continue
			}
			if target != column {
				entering[card.ID] = target
			}
			if arrival := b.Task(card.ID).Arrival(); !w.refused[arrival] {
				ready = append(ready, claims.Claim{Task: card.ID, Arrival: arrival})
			}
		}
		return err
	})
	return slices.DeleteFunc(ready, func(claim claims.Claim) bool {
		to, enters := entering[claim.Task]
		if !enters {
			return false
		}
		_, refusal := w.findRoom(ctx, claim.Task, to)
		_, full := errors.AsType[gitboard.FullError](refusal) // the move reports any other error
		return full
	}), err
}

// blockExpired takes a dead worker's claim over, so that only one worker says so.
func (w *worker) blockExpired(ctx context.Context, expired claims.Claim) error {
	claim, err := w.book.Hold(ctx, expired, w.clone, w.Lease)
	if errors.Is(err, claims.ErrLost) {
		return nil
	}
	if err == nil {
		err = w.share(ctx)
	}
	if err != nil {
		return err
	}
	if err := w.blockUnfinished(ctx, claim, expired.Clone, "its worker's lease ran out, so nobody knows how far it got"); err != nil {
		return err
	}
	if err := w.share(ctx); err != nil {
		return err
	}
	return w.book.Release(ctx, claim)
}

// blockUnfinished blocks a claimed card, unless its holder's run has been decided or the card has gone elsewhere.
func (w *worker) blockUnfinished(ctx context.Context, claim claims.Claim, holder schema.CloneID, reason string) error {
	events, err := w.update(ctx, func(d *gitboard.Draft) error {
		task := d.Current(claim.Task)
		if task.Arrival() == "" {
			return nil
		}
		if untouched := task.Arrival() == claim.Arrival && task.Run.State == ""; untouched || task.Run.State == gitboard.Running && task.Run.Clone == holder {
			return d.Block(claim.Task, reason)
		}
		return nil
	})
	if len(events) > 0 {
		w.notifyf("Blocked %s: %s.", claim.Task, reason)
	}
	return cmp.Or(err, w.mentionBlocks(ctx, events))
}
