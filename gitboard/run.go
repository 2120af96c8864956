package gitboard

import (
	"fmt"
	"slices"
	"time"

	"kangentic/schema"
)

// RunState is how a card's run stands in its present column.
type RunState string

// A card that has not run in its column has none of these states.
const (
	Running  RunState = "running"
	Finished RunState = "finished"
	Blocked  RunState = "blocked"
)

// Run is a card's latest run since it arrived. On a workflow it says only whether that is Running, and where.
type Run struct {
	ID    schema.EventID
	State RunState
	// Clone started it, and alone can tell that it has died.
	Clone schema.CloneID
	At    time.Time
	// ByWorker lets any worker make the move that its verdict calls for.
	ByWorker bool
	// Reason says why the card is Blocked.
	Reason string
}

const byWorker = "worker"

func (f *folder) applyPipeline(e *schema.Event) {
	current := e.Run == f.Run.ID
	switch e.Kind {
	case schema.RunStarted, schema.WorkflowStarted:
		// A teammate may have moved the card meanwhile.
		if e.Kind == schema.WorkflowStarted || f.Column.same(destination(e)) {
			f.Run = Run{ID: e.ID, State: Running, Clone: e.Clone, At: e.When(), ByWorker: e.Value == byWorker}
			f.Heading = ColumnRef{}
		}
	case schema.WorkflowPaused:
		f.Run.State = Blocked
	case schema.RunFinished:
		if current && f.Run.State == Running {
			f.Run.State = Finished
			f.Heading = destination(e)
		}
	case schema.Blocked:
		if current && f.Column.same(destination(e)) {
			f.Run.State = Blocked
			f.Run.Reason = e.Text
			f.Since = e.When()
			f.Heading = ColumnRef{}
		}
	case schema.Approved, schema.Rejected, schema.Deferred:
		if f.Column.same(ColumnRef{ID: e.FromColumn, Name: e.From}) {
			f.Heading = destination(e)
		}
	case schema.Canceled:
		f.Canceled = true
		f.Heading = ColumnRef{}
	case schema.Enrolled:
		f.Workflow = e.Workflow
		f.Skips = e.SkippedColumns()
	}
}

// CanRun says why no run may start for a card, short of a retry.
func (b *Board) CanRun(card Card) error {
	switch {
	case card.Run.State == Running:
		return schema.Conflict.Errorf("", "%s has a run already; %s follows it, and moving the card calls it off",
			b.Describe(card), b.actionOn(schema.OpWait, card))
	case card.Run.State == Blocked:
		return schema.Conflict.Errorf("", "%s is blocked (%s); %s runs it again",
			b.Describe(card), Excerpt(card.Run.Reason), b.actionOn(schema.OpRetry, card))
	case card.IsHeading():
		return fmt.Errorf("%s is done here, and waits to move to %s", b.Describe(card), card.Heading.Name)
	}
	return nil
}

// IsHeading reports whether the card's next move is decided and not yet made.
func (c *Card) IsHeading() bool { return c.Heading != ColumnRef{} }

// StartRun opens a card's one run. Only a retry may open one for a blocked card.
func (d *Draft) StartRun(id schema.TaskID, retry, worker bool) (schema.EventID, error) {
	card := d.Current(id).Card
	unblocks := retry && card.Run.State == Blocked
	if err := d.CanRun(card); err != nil && !unblocks {
		return "", err
	}
	e := schema.Event{Kind: schema.RunStarted, Task: id}
	if worker {
		e.Value = byWorker
	}
	if err := d.emitAt(e, d.Columns.Of(card.Column)); err != nil {
		return "", err
	}
	return d.Current(id).Run.ID, nil
}

// Requeue makes a card ready again, as if it had just arrived in its column.
func (d *Draft) Requeue(id schema.TaskID) error {
	card := d.Current(id).Card
	column := d.Columns.Of(card.Column)
	e := schema.Event{Kind: schema.Moved, Task: id, From: column.Name, FromColumn: card.Column.ID, Order: card.Order}
	return d.emitAt(e, column)
}

// FinishRun closes a card's run, and with a column sends the card there. Text is what the next agent should know.
func (d *Draft) FinishRun(id schema.TaskID, verdict schema.Verdict, text string, to *Column) error {
	run := d.Current(id).Run.ID
	e := schema.Event{Kind: schema.RunFinished, Task: id, Run: run, Verdict: verdict, Text: cleanText(text)}
	return d.emitAt(e, to)
}

// Block parks a card until a person retries or moves it, with a comment that says why.
func (d *Draft) Block(id schema.TaskID, reason string) error {
	card := d.Current(id).Card
	column := d.Columns.Of(card.Column)
	e := schema.Event{Kind: schema.Blocked, Task: id, Run: card.Run.ID, Text: reason}
	if err := d.emitAt(e, column); err != nil {
		return err
	}
	comment := fmt.Sprintf("Blocked in %s: %s. Nothing runs until %s.", column.Name, reason, schema.OpRetry.On(id))
	return d.Comment(id, comment)
}

// Head decides a card's next move: with Approved, Rejected or Deferred.
func (d *Draft) Head(id schema.TaskID, kind schema.EventKind, to *Column, text string) error {
	from := d.Current(id).Column
	e := schema.Event{Kind: kind, Task: id, From: d.Columns.Of(from).Name, FromColumn: from.ID, Text: cleanText(text)}
	return d.emitAt(e, to)
}

// Setback returns the failure or rejection that the task's next agent should hear of, or nil.
func (t *Task) Setback() *schema.Event {
	undone := map[schema.EventID]bool{}
	for i, e := range slices.Backward(t.Events) {
		undone[e.Undoes] = true
		switch {
		case undone[e.CommandID()]:
			continue
		case e.Kind == schema.Rejected, isFailedRun(&e):
			return &t.Events[i]
		case e.Kind == schema.RunFinished:
			return nil
		}
	}
	return nil
}

// Failures counts the failed runs since a person last moved, approved, rejected or retried the card.
func (t *Task) Failures() int {
	resets := []schema.EventKind{schema.Moved, schema.Approved, schema.Rejected, schema.RunStarted}
	count := 0
	for _, e := range slices.Backward(t.Events) {
		if e.Actor == schema.ActorPerson && slices.Contains(resets, e.Kind) {
			break
		}
		if isFailedRun(&e) {
			count++
		}
	}
	return count
}

func isFailedRun(e *schema.Event) bool {
	return e.Kind == schema.RunFinished && e.Verdict != schema.Success
}
