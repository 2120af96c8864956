package gitboard

import (
	"fmt"
	"slices"
	"time"

	"kangentic/schema"
)

// RunState is how a card's run stands in its present column.
type RunState string

// The states. A card that has not run in its column has none.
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
			f.Run = Run{ID: e.ID, State: Running, Clone: e.Clone, At: e.At, ByWorker: e.Value == byWorker}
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

// emitAt emits an event that names a column, if there is one.
func (d *Draft) emitAt(e schema.Event, column *Column) error {
	if column != nil {
		e.To = column.Name
		e.Column = column.ID
		e.Role = column.Role
	}
	return d.emit(e)
}

// CanRun says why no run may start for a card, short of a retry.
func (b *Board) CanRun(card Card) error {
	switch {
	case card.Run.State == Running:
		return fmt.Errorf("%s has a run already; `kangentic wait %s` follows it, and moving the card calls it off", b.Describe(card), b.ShortID(card.ID))
	case card.Run.State == Blocked:
		return fmt.Errorf("%s is blocked (%s); `kangentic retry %s` runs it again", b.Describe(card), Excerpt(card.Run.Reason), b.ShortID(card.ID))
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
	if err := d.CanRun(card); err != nil && (!retry || card.Run.State != Blocked) {
		return "", err
	}
	e := schema.Event{Kind: schema.RunStarted, Task: id}
	if worker {
		e.Value = byWorker
	}
	err := d.emitAt(e, d.Columns.Of(card.Column))
	return d.Current(id).Run.ID, err
}

// Requeue makes a card ready again, as if it had just arrived in its column.
func (d *Draft) Requeue(id schema.TaskID) error {
	card := d.Current(id).Card
	column := d.Columns.Of(card.Column)
	return d.emitAt(schema.Event{Kind: schema.Moved, Task: id, From: column.Name, FromColumn: card.Column.ID, Order: card.Order}, column)
}

// FinishRun closes a card's run, and with a column sends the card there. Text is what the next agent should know.
func (d *Draft) FinishRun(id schema.TaskID, verdict schema.Verdict, text string, to *Column) error {
	return d.emitAt(schema.Event{Kind: schema.RunFinished, Task: id, Run: d.Current(id).Run.ID, Verdict: verdict, Text: cleanText(text)}, to)
}

// Block parks a card until a person retries or moves it, with a comment that says why.
func (d *Draft) Block(id schema.TaskID, reason string) error {
	card := d.Current(id).Card
	column := d.Columns.Of(card.Column)
	if err := d.emitAt(schema.Event{Kind: schema.Blocked, Task: id, Run: card.Run.ID, Text: reason}, column); err != nil {
		return err
	}
	return d.Comment(id, fmt.Sprintf("Blocked in %s: %s. Nothing runs until `kangentic retry %s`.", column.Name, reason, id))
}

// Head decides a card's next move: with Approved, Rejected or Deferred.
func (d *Draft) Head(id schema.TaskID, kind schema.EventKind, to *Column, text string) error {
	from := d.Current(id).Column
	return d.emitAt(schema.Event{Kind: kind, Task: id, From: d.Columns.Of(from).Name, FromColumn: from.ID, Text: cleanText(text)}, to)
}

// Setback returns the failure or rejection that the task's next agent should hear of, or nil.
func (t *Task) Setback() *schema.Event {
	undone := map[schema.EventID]bool{}
	for i, e := range slices.Backward(t.Events) {
		undone[e.Undoes] = true
		switch {
		case undone[e.CommandID()]:
		case e.Kind == schema.Rejected, e.Kind == schema.RunFinished && e.Verdict != schema.Success:
			return &t.Events[i]
		case e.Kind == schema.RunFinished:
			return nil
		}
	}
	return nil
}

// Failures counts the failed runs since a person last moved, approved, rejected or retried the card.
func (t *Task) Failures() (count int) {
	for _, e := range slices.Backward(t.Events) {
		if e.Actor == schema.ActorPerson && slices.Contains([]schema.EventKind{schema.Moved, schema.Approved, schema.Rejected, schema.RunStarted}, e.Kind) {
			break
		} else if e.Kind == schema.RunFinished && e.Verdict != schema.Success {
			count++
		}
	}
	return count
}
