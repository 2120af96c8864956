package gitboard

import (
	"slices"
	"strings"

	"kangentic/schema"
)

// A task is stacked on another if its base is that one's branch.

// Having returns the cards that match, without their descriptions. matches must not keep the card.
func Having(b *Board, matches func(*Card) bool) []Card {
	var cards []Card
	for _, ref := range b.refs {
		for card := range b.Outlines(ref) {
			if matches(card) {
				cards = append(cards, card.Kept())
			}
		}
	}
	return cards
}

// Kept copies an outline, so that it outlasts the next one.
func (c *Card) Kept() Card {
	kept := *c
	kept.Labels = slices.Clone(c.Labels)
	return kept
}

// StackedOn returns the cards whose base is a card's own branch.
func StackedOn(b *Board, card *Card) []Card {
	if card.Branch == "" || card.Branch == card.Base {
		return nil
	}
	return Having(b, func(other *Card) bool { return other.Base == card.Branch && other.ID != card.ID })
}

// MadeItsBranch tells a branch that was made for a task, whatever it is called by now, from one that a person bound to it.
func (t *Task) MadeItsBranch() bool {
	name := t.Branch
	for _, e := range slices.Backward(t.Events) {
		if e.Kind == schema.Branched && e.Branch == name && e.Was != "" {
			name = e.Was
		}
	}
	return strings.Contains(string(name), string(t.ID))
}

// Unstack moves the tasks that are built on a task's branch to that task's base, before it leaves the board.
// A branch that was not made for the task outlives it, and stays their base.
func (d *Draft) Unstack(id schema.TaskID) error {
	task := d.Current(id)
	if !task.MadeItsBranch() {
		return nil
	}
	for _, stacked := range StackedOn(d.Board, &task.Card) {
		if stacked.Branch == task.Base {
			continue
		}
		if err := d.SetBase(stacked.ID, task.Base, Inherited{}); err != nil {
			return err
		}
	}
	return nil
}

// OwnerOf returns the task whose own branch has, or once had, a name. That task may be deleted. If the branch is no
// longer the task's, the card has the base from when it was.
func OwnerOf(b *Board, branch schema.Branch) (Card, bool) {
	for _, id := range b.OnBranch(branch) {
		if card, _ := b.Card(id); card.Base != branch {
			return card, true
		}
	}
	// A branch that was made for a task has the task's id in its name.
	for word := range strings.FieldsFuncSeq(string(branch), isNoPartOfID) {
		id := schema.TaskID(word)
		if !id.Valid() {
			continue
		}
		if card, found := formerOwner(b.Task(id), branch); found {
			return card, true
		}
	}
	return Card{}, false
}

func isNoPartOfID(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') }

// formerOwner follows a branch through a task's history. The card has no branch if the task has given that one up.
func formerOwner(task *Task, name schema.Branch) (card Card, found bool) {
	if task == nil {
		return Card{}, false
	}
	card = task.Card
	for i := range task.Events {
		e := &task.Events[i]
		if e.Kind == schema.Branched && e.Branch != "" && (e.Branch == name || e.Was == name) {
			name = e.Branch
			card.Base = e.Base
			found = true
		}
	}
	if name != task.Branch {
		card.Branch = ""
		card.Work = WorkRecord{}
	}
	return card, found
}
