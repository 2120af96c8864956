package why

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// describe adds what the board and the sessions say of the task that has a claim.
func (s *Service) describe(ctx context.Context, origin *Origin, found *claim) error {
	origin.Reverts = found.reverts
	origin.Task = &OriginTask{ID: found.task, ShortID: string(found.task)}
	if found.landing.Commit != "" {
		origin.Landing = &found.landing
	}
	if found.unsure {
		origin.Gaps = append(origin.Gaps, GapUnsure)
	}
	var task *gitboard.Task
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task = b.Task(found.task)
		if task != nil {
			origin.Task = taskOf(b, task)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if task == nil {
		origin.Gaps = append(origin.Gaps, GapNotOnBoard)
		return nil
	}
	completeLanding(origin.Landing, task)
	addReview(origin, task, found.formerPath)
	return s.addSessions(ctx, origin)
}

func taskOf(b *gitboard.Board, task *gitboard.Task) *OriginTask {
	return &OriginTask{
		ID:          task.ID,
		ShortID:     b.ShortID(task.ID),
		Title:       task.Title,
		Description: task.Description,
		Column:      b.Columns.Of(task.Column).Name,
		Deleted:     task.Deleted,
		PullRequest: task.PullRequest,
	}
}

// completeLanding adds what the board says to a landing that only a trailer has shown.
func completeLanding(landing *OriginLanding, task *gitboard.Task) {
	if landing == nil || landing.How != "" {
		return
	}
	for _, recorded := range recordedLandings(task) {
		if recorded.landing.Commit == landing.Commit {
			*landing = recorded.landing
		}
	}
}

func addReview(origin *Origin, task *gitboard.Task, formerPath string) {
	for _, thread := range task.Threads {
		shown := OriginThread{
			ID:         thread.ID,
			Span:       thread.Anchor.Span,
			Quote:      strings.Split(thread.Anchor.Quote, "\n"),
			Resolved:   thread.Resolved != nil,
			InThisFile: thread.Anchor.Path == origin.Path || thread.Anchor.Path == formerPath,
		}
		for _, c := range task.CommentsIn(thread.ID) {
			shown.Comments = append(shown.Comments, view.ThreadComment{ID: c.ID, Author: c.Author, Text: c.Text, At: c.At})
		}
		origin.Threads = append(origin.Threads, shown)
	}
	for i := range task.Events {
		if e := &task.Events[i]; e.Kind == schema.Approved {
			origin.Approvals = append(origin.Approvals, OriginApproval{Column: e.From, By: e.By, At: e.When()})
		}
	}
}

func (s *Service) addSessions(ctx context.Context, origin *Origin) error {
	pointers, err := s.Records.List(ctx, string(origin.Task.ID))
	if err != nil {
		return err
	}
	own, err := s.Sessions.History(origin.Task.ID)
	s.Notices.Warn(err) // only the models are missing then
	for _, pointer := range pointers {
		shown := OriginSession{
			Session: pointer.Session, Agent: pointer.Agent, Track: pointer.Track, By: pointer.By,
			Local: pointer.Local, Usage: pointer.Usage,
		}
		if at := slices.IndexFunc(own, func(r session.Record) bool { return r.ID == pointer.Session }); at >= 0 {
			shown.Model = cmp.Or(own[at].ActiveModel, own[at].Model)
		}
		origin.Sessions = append(origin.Sessions, shown)
		origin.Usage = origin.Usage.Plus(pointer.Usage)
	}
	origin.Usage.CostUSD = math.Round(origin.Usage.CostUSD*1e6) / 1e6 // sums of fractions leave an error

	if len(origin.Sessions) == 0 {
		origin.Gaps = append(origin.Gaps, GapSessions)
	}
	if slices.ContainsFunc(origin.Sessions, func(s OriginSession) bool { return !s.Local }) {
		origin.Gaps = append(origin.Gaps, GapElsewhere)
	}
	if slices.ContainsFunc(origin.Sessions, func(s OriginSession) bool { return s.Usage.CostUSD == 0 }) {
		origin.Gaps = append(origin.Gaps, GapCost)
	}
	return nil
}
