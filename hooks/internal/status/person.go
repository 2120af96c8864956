package status

import (
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// needingPerson returns the list for Status.NeedsPerson: a pipeline's cards in the board's order, and then the others.
func (s *Service) needingPerson(
	b *gitboard.Board, latest []session.Record, requests []local.DeleteRequest,
) ([]view.Task, error) {
	cards := mayNeedPerson(b, latest, requests)
	tasks, err := s.Cards.Present(b, cards...)
	if err != nil {
		return nil, err
	}
	shifts := s.Shifts.All()
	listed := []view.Task{}
	for i := range tasks {
		task := &tasks[i]
		indicators := view.Indicators{Shifting: shifts[task.ID] != "", DeleteAsked: isAskedFor(task.ID, requests)}
		needsPerson := view.NeedOf(task, indicators) != ""
		// Such a card needs no person, but scripts expect it in this list.
		waitsInPipeline := task.Stage == view.Heading && b.Columns.Of(cards[i].Column).Kind != ""
		if needsPerson || waitsInPipeline {
			listed = append(listed, *task)
		}
	}
	return listed, nil
}

// mayNeedPerson returns the cards that are worth a closer look. A live board asks at every change, so outside
// a pipeline's columns it reads only the cards that have a session or a request in this clone.
func mayNeedPerson(b *gitboard.Board, latest []session.Record, requests []local.DeleteRequest) []gitboard.Card {
	pipeline := slices.DeleteFunc(slices.Clone(b.Columns), func(c *gitboard.Column) bool { return c.Kind == "" })
	cards := slices.DeleteFunc(b.In(pipeline...), func(card gitboard.Card) bool { return !isStopped(b, &card) })

	taken := make(map[schema.TaskID]bool, len(cards))
	for i := range cards {
		taken[cards[i].ID] = true
	}
	take := func(card gitboard.Card) {
		if !taken[card.ID] {
			taken[card.ID] = true
			cards = append(cards, card)
		}
	}
	for _, record := range latest {
		card, known := b.Card(record.Task)
		if !known || card.Deleted {
			continue
		}
		if record.State.Live() || record.State == schema.SessionFailed || isStopped(b, &card) {
			take(card)
		}
	}
	for _, request := range requests {
		card, _ := b.Card(request.Task)
		take(card)
	}
	return cards
}

// isStopped reports whether a card is blocked, at a gate, or waiting to move.
func isStopped(b *gitboard.Board, card *gitboard.Card) bool {
	stage := view.StageOf(card, b.Columns.Of(card.Column))
	return stage == view.IsBlocked || stage == view.AtGate || stage == view.Heading
}

func isAskedFor(id schema.TaskID, requests []local.DeleteRequest) bool {
	return slices.ContainsFunc(requests, func(request local.DeleteRequest) bool { return request.Task == id })
}
