package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// isOpen reports whether a column lies between To Do and Done.
func isOpen(column *gitboard.Column) bool { return column.Role == "" }

// CoversOpen reports whether some columns are all that open tasks can be in, or more.
func CoversOpen(b *gitboard.Board, columns gitboard.Columns) bool {
	return !slices.ContainsFunc(b.Columns, func(c *gitboard.Column) bool { return isOpen(c) && !slices.Contains(columns, c) })
}

// OpenCards returns the outlines of the cards between To Do and Done that have a branch.
func OpenCards(b *gitboard.Board) []gitboard.Card {
	var cards []gitboard.Card
	for _, column := range b.Columns {
		if !isOpen(column) {
			continue
		}
		for card := range b.OutlinesIn(column) {
			if card.Branch != "" {
				cards = append(cards, card.Kept())
			}
		}
	}
	return cards
}

// Rivalry is the work that some cards' work could conflict with.
type Rivalry struct {
	// Answers are about the cards whose conflicts are asked for.
	Answers []Answer
	// HasAllOpen is true if every open task is among those. That spares a walk through the board.
	HasAllOpen bool
}

// Conflicts returns, for each answer, the open tasks of the same base whose work cannot be merged with its own.
func (a *Asker) Conflicts(ctx context.Context, rivalry Rivalry) ([][]view.TaskConflict, error) {
	asked := rivalry.Answers
	conflicts := make([][]view.TaskConflict, len(asked))
	// An answer's place in its base's list is also its place among the contenders.
	byBase := map[schema.Branch][]*Answer{}
	places := map[*Answer]int{}
	for i := range asked {
		if answer := &asked[i]; answer.contends() {
			byBase[answer.Base.Name] = append(byBase[answer.Base.Name], answer)
			places[answer] = i
		}
	}
	if len(byBase) > 0 && !rivalry.HasAllOpen {
		if err := a.addOthers(ctx, asked, byBase); err != nil {
			return nil, err
		}
	}
	for base, group := range byBase {
		// The order must not depend on which cards were asked about, since a card's conflicts are compared over time.
		slices.SortFunc(group, func(x, y *Answer) int { return cmp.Compare(x.Card.ID, y.Card.ID) })
		contenders := make([]worktrees.Contender, len(group))
		for i, answer := range group {
			contenders[i] = worktrees.Contender{Finding: &answer.Finding, Finished: !answer.open}
		}
		clashes, err := a.service.Worktrees.Clashes(ctx, base, contenders)
		if err != nil {
			return nil, fmt.Errorf("cannot compare the tasks' branches with each other: %w", err)
		}
		shortIDs := make([]string, len(group))
		for i, answer := range group {
			if place, wasAsked := places[answer]; wasAsked {
				conflicts[place] = a.describeClashes(answer.Card, clashes[i], group, shortIDs)
			}
		}
	}
	return conflicts, nil
}

func (a *Answer) contends() bool { return a.CanClash() && !a.Card.Canceled && !a.Card.Deleted }

// addOthers adds the open tasks that were not asked about to the lists of their bases.
func (a *Asker) addOthers(ctx context.Context, asked []Answer, byBase map[schema.Branch][]*Answer) error {
	wasAsked := make(map[schema.TaskID]bool, len(asked))
	for i := range asked {
		wasAsked[asked[i].Card.ID] = true
	}
	cards := OpenCards(a.board)
	var questions []Question
	for i := range cards {
		if wasAsked[cards[i].ID] {
			continue
		}
		if question := a.Ask(&cards[i]); byBase[question.Base.Name] != nil {
			questions = append(questions, question)
		}
	}
	others, err := a.service.Answer(ctx, questions...)
	for i := range others {
		if other := &others[i]; other.contends() {
			byBase[other.Base.Name] = append(byBase[other.Base.Name], other)
		}
	}
	return err
}

// describeClashes leaves out tasks that are not open, and attempts at the same task, of which only one will land.
// shortIDs remembers those of the group that it has looked up.
func (a *Asker) describeClashes(
	card *gitboard.Card, clashes []worktrees.Clash, group []*Answer, shortIDs []string,
) []view.TaskConflict {
	conflicts := make([]view.TaskConflict, 0, len(clashes))
	for _, clash := range clashes {
		other := group[clash.Other]
		if !other.open || gitboard.AreAlternatives(card, other.Card) {
			continue
		}
		if shortIDs[clash.Other] == "" {
			shortIDs[clash.Other] = a.board.ShortID(other.Card.ID)
		}
		conflicts = append(conflicts, view.TaskConflict{Task: other.Card.ID, ShortID: shortIDs[clash.Other], Files: clash.Files})
	}
	return conflicts
}
