// Package why traces a line of code back to the task that wrote it. It only reads.
package why

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// Service traces lines.
type Service struct {
	Board    Board
	Changes  Changes
	Records  Records
	Repo     *repo.Repo
	Sessions Sessions
	Work     Work

	Notices notify.Sink
}

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Changes knows the two sides of a task's diff.
type Changes interface {
	Ends(ctx context.Context, name string) (changes.Ends, error)
}

// Records lists the sessions of this clone and of teammates.
type Records interface {
	List(ctx context.Context, name string) ([]records.SessionPointer, error)
}

// Sessions holds this clone's sessions.
type Sessions interface {
	History(task schema.TaskID) ([]session.Record, error)
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	DefaultBases() []schema.Branch
	On(b *gitboard.Board) *work.Asker
}

// Question names a line.
type Question struct {
	Path string
	Line int
	// Dir is the folder that the person is in, if a relative path may start there.
	Dir string
	// Revision is where the line is counted. By default that is this checkout, as it is on disk.
	Revision string
}

// Trace says where a line comes from. That it comes from no task is an answer, and no error.
func (s *Service) Trace(ctx context.Context, question Question) (Origin, error) {
	line, err := s.blame(ctx, question)
	if err != nil {
		return Origin{}, err
	}
	origin := newOrigin(line)
	switch {
	case line.commit == nil:
		return origin, nil
	case line.atBoundary && s.Repo.LacksHistory():
		origin.Commit = nil
		origin.Gaps = append(origin.Gaps, GapShallow)
		return origin, nil
	}
	found, err := s.claimOn(ctx, line)
	if err != nil || found == nil {
		return origin, err
	}
	return origin, s.describe(ctx, &origin, found)
}
