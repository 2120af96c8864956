package gitboard

import (
	"fmt"
	"slices"

	"kangentic/schema"
)

// Side is where a card goes, relative to a column or to another card.
type Side int

// The sides. With Anywhere, a card joins the bottom of a new column and keeps its place in its own.
const (
	Anywhere Side = iota
	Top
	Bottom
	Before
	After
)

// Place is a spot in a column.
type Place struct {
	Side Side
	// Other is the card that Before and After refer to.
	Other schema.TaskID
}

// Move puts a card in a column, or elsewhere in its own.
func (d *Draft) Move(id schema.TaskID, to *Column, place Place) error {
	task := d.Current(id)
	if task.Deleted {
		return d.errDeleted(string(id), task.Card)
	}
	if d.Columns.Of(task.Column).Is(to) && place.Side == Anywhere {
		return nil
	}
	order, err := d.orderAt(task.Card, to, place)
	if err != nil {
		return err
	}
	if to.Role == schema.RoleDone || task.Column.Role == schema.RoleDone {
		// The original moves first, since undo takes a command's last event for that of its card.
		if err := d.BringOriginal(&task.Card, to); err != nil {
			return err
		}
	}
	return d.moveTo(task.Card, to, order)
}

// Raise puts cards of a column at its top, in the order given.
func (d *Draft) Raise(column *Column, ids []schema.TaskID) error {
	top := d.below(column, "")
	for _, id := range slices.Backward(ids) {
		if err := d.moveTo(d.Current(id).Card, column, orderBetween("", top)); err != nil {
			return err
		}
		top = d.Current(id).Position()
	}
	return nil
}

// PlaceAt returns the spot that makes a card the one at index in a column, counting from 0.
func (b *Board) PlaceAt(column *Column, index int, card schema.TaskID) Place {
	for other := range b.idsIn(column, nil) {
		if other == card {
			continue
		}
		index--
		if index < 0 {
			return Place{Side: Before, Other: other}
		}
	}
	return Place{Side: Bottom}
}

func (d *Draft) moveTo(card Card, to *Column, order schema.Order) error {
	from := d.Columns.Of(card.Column)
	if from.Is(to) {
		// The event has the card's own column id, since the fold compares with that.
		return d.emit(schema.Event{
			Kind: schema.Reordered, Task: card.ID, To: to.Name, Column: card.Column.ID, Role: to.Role, Order: order,
		})
	}
	if to.Ghost {
		return errGhost(to)
	}
	if err := d.enter(to); err != nil {
		return err
	}
	e := schema.Event{Kind: schema.Moved, Task: card.ID, From: from.Name, FromColumn: card.Column.ID, Order: order}
	followsVerdict := card.Run.State == Finished && card.Heading.same(ColumnRef{ID: to.ID, Name: to.Name})
	if followsVerdict && d.author.Actor == schema.ActorAutomation {
		e.Run = card.Run.ID
	}
	return d.emitAt(e, to)
}

func (d *Draft) orderAt(card Card, column *Column, place Place) (schema.Order, error) {
	switch place.Side {
	case Anywhere, Bottom:
		return d.takeBottom(column, card.ID), nil
	case Top:
		return orderBetween("", d.below(column, "")), nil
	}
	other, _ := d.currentCard(place.Other)
	at := d.Columns.Of(other.Column)
	switch {
	case other.ID == card.ID:
		return "", schema.Invalid.Errorf("", "%s cannot be placed next to itself; name another task", d.Describe(card))
	case !at.Is(column):
		return "", fmt.Errorf("%s is in %s, not in %s; name a task in that column",
			d.Describe(other), at.Name, column.Name)
	case place.Side == Before:
		return orderBetween(d.above(column, other.Position()), other.Position()), nil
	}
	return orderBetween(other.Position(), d.below(column, other.Position())), nil
}

// takeBottom returns an order key below every card of the column, and below those that the draft has put there.
func (d *Draft) takeBottom(column *Column, id schema.TaskID) schema.Order {
	last, taken := d.bottoms[column]
	if !taken {
		last = d.above(column, "")
	}
	card := Card{ID: id, Order: orderBetween(last, "")}
	d.bottoms[column] = card.Position()
	return card.Order
}

func errGhost(column *Column) error {
	return schema.Conflict.Errorf("", "column %q is no longer in the layout and takes no cards; %s shows the columns",
		column.Name, schema.OpLayout.Action())
}
