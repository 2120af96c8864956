package cards

import (
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// NoteLook ends the attention of a task's latest reply, if the caller is a person. A failure is only a warning.
func (s *Service) NoteLook(id schema.TaskID) {
	if !s.Caller.IsPerson() {
		return
	}
	record, _, _ := s.Sessions.Latest(id) // whatever the person looks with reports that
	if record.LastTurn == session.TurnOver {
		s.Notices.Warn(s.Looks.Note(id, record.RepliedAt))
	}
}

// attendant finds the attention of any number of tasks, and reads what they share only once.
type attendant struct {
	board    *gitboard.Board
	looks    local.Looks
	now      time.Time
	requests []local.DeleteRequest
	shifts   map[schema.TaskID]local.Shift
}

func (s *Service) newAttendant(b *gitboard.Board) attendant {
	requests, err := s.Requests.List(schema.TaskID.Valid)
	s.Notices.Warn(err)
	return attendant{board: b, looks: s.Looks, now: s.Now(), requests: requests, shifts: s.Shifts.All()}
}

// attentionOf takes a task that is otherwise complete, and the record of its Session, which may be nil.
func (a *attendant) attentionOf(
	task *view.Task, card *gitboard.Card, column *gitboard.Column, record *session.Record,
) *view.Attention {
	c := view.Circumstances{Card: card, Column: column, Now: a.now, Record: record, Shifting: a.shifts[card.ID] != ""}
	c.Jammed = waits.IsInJam(a.board, card)
	if record != nil && record.LastTurn == session.TurnOver {
		c.Looked = a.looks.Last(card.ID)
	}
	for _, request := range a.requests {
		if request.Task == card.ID {
			c.DeleteAskedBy = request.Agent
			c.DeleteAskedAt = request.At
		}
	}
	return view.AttentionOf(task, &c)
}
