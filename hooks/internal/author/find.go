package author

import (
	"context"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// whereabouts says who a task's author is, and where it can work.
type whereabouts struct {
	// summary names the task in a message.
	summary string
	// author is the zero Record if no agent has worked on the task in this clone.
	author, latest session.Record
	// The card is in from, and the author works in to.
	from, to *gitboard.Column
}

// takesMessage reports whether the author is running where the card is.
func (w whereabouts) takesMessage() bool { return w.author.State.Live() && w.from.Is(w.to) }

func (s *Service) locate(ctx context.Context, id schema.TaskID) (whereabouts, error) {
	var found whereabouts
	records, err := s.Sessions.History(id)
	if err != nil {
		return found, err
	}
	if len(records) > 0 {
		found.latest = records[len(records)-1]
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.Find(string(id))
		if err != nil {
			return err
		}
		found.summary = b.Describe(task.Card)
		found.from = b.Columns.Of(task.Column)
		found.author = authorAmong(records, b.LastReturnToTodo(task))
		found.to = workplace(b, task, found.author)
		if found.to == nil {
			return schema.Conflict.Errorf("", "%s has no agent to tell, and no column starts one that may edit files; "+
				"%s starts one", found.summary, schema.OpSpawn.On(id))
		}
		return nil
	})
	return found, err
}

// authorAmong picks the latest session that could edit files, and prefers the conversation that follows the card.
// Failing that it picks the planner, who goes on to do the work. An isolated reader is never picked.
func authorAmong(records []session.Record, backInTodo time.Time) session.Record {
	followsCard := func(r session.Record) bool { return r.Track == schema.MainTrack }
	edits := func(r session.Record) bool { return !transition.ReadOnly(r.Permission) }
	bestFirst := []func(session.Record) bool{
		func(r session.Record) bool { return followsCard(r) && edits(r) },
		edits,
		followsCard,
	}
	for _, suits := range bestFirst {
		for _, record := range slices.Backward(records) {
			// A card that went back to To Do starts new conversations.
			isCurrent := record.State.Live() || !record.StartedAt.Before(backInTodo)
			if isCurrent && record.Agent != transition.ScriptAgent && suits(record) {
				return record
			}
		}
	}
	return session.Record{}
}

// workplace is the column in which an author goes on with a task. It is nil if there is none.
func workplace(b *gitboard.Board, task *gitboard.Task, author session.Record) *gitboard.Column {
	current := b.Columns.Of(task.Column)
	pausedHere := author.Paused && author.Since.After(task.Since)
	isHere := (author.State.Live() || pausedHere) && current.Role == ""
	if isHere && !transition.ReadOnly(author.Permission) && !judges(current) {
		return current
	}
	candidates := slices.Concat(visited(b, task), b.Columns)
	for _, column := range candidates {
		if hosts(column, author) && !transition.ReadOnly(column.PermissionMode) && !judges(column) {
			return column
		}
	}
	if isHere {
		return current
	}
	if author.ID == "" {
		return nil
	}
	// The board has no column for working, so the author gets what it had before.
	for _, column := range candidates {
		if hosts(column, author) {
			return column
		}
	}
	if current.Role == "" && current.Kind == "" {
		return current
	}
	return nil
}

// visited lists the columns that a card has been in since it last left To Do, the latest first.
func visited(b *gitboard.Board, task *gitboard.Task) gitboard.Columns {
	var columns gitboard.Columns
	for _, e := range slices.Backward(task.Events) {
		if e.Kind != schema.Moved && e.Kind != schema.Created {
			continue
		}
		column := b.Columns.Of(gitboard.ColumnRef{ID: e.Column, Name: e.To, Role: e.Role})
		if column.Unstarted() {
			break
		}
		columns = append(columns, column)
	}
	return columns
}

// hosts reports whether a column starts an agent in the author's conversation.
func hosts(column *gitboard.Column, author session.Record) bool {
	if !column.AutoSpawn || column.Archived || column.Role != "" || column.Kind == schema.KindScript {
		return false
	}
	track := transition.TrackOf(column.Column)
	if author.ID == "" {
		return track == schema.MainTrack
	}
	return track == author.Track
}

// judges reports whether a column is a pipeline's stage that sends bad work back to another.
func judges(column *gitboard.Column) bool {
	return column.Runs() && column.OnFailure != "" && column.OnFailure != column.Name
}
