package threads

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// List returns a task's threads, resolved ones too, by file and line.
func (s *Service) List(ctx context.Context, name string) ([]view.Thread, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Of(ctx, task), nil
}

// Of is List for a task that is at hand. Threads are worth showing even if git fails, so that is only a warning.
// Call it while the board is not being read.
func (s *Service) Of(ctx context.Context, task *gitboard.Task) []view.Thread {
	threads := s.present(ctx, task, task.Threads)
	slices.SortStableFunc(threads, func(a, b view.Thread) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return threads
}

func (s *Service) present(ctx context.Context, task *gitboard.Task, recorded []gitboard.Thread) []view.Thread {
	threads := make([]view.Thread, len(recorded))
	if len(recorded) == 0 {
		return threads
	}
	sent := s.sent(task.ID)
	for i, thread := range recorded {
		threads[i] = unplaced(task, thread, sent)
	}
	sides, err := s.sidesOf(ctx, task.ID)
	if _, refused := errors.AsType[*schema.Refusal](err); refused {
		return threads // they say themselves that the code is not here
	}
	if err != nil {
		s.Notices.Warnf("cannot tell where the threads are now: %v", err)
		return threads
	}
	p := placer{Service: s, task: task, sides: sides, moves: map[movesKey]moves{}}
	for i, thread := range recorded {
		if err := p.place(ctx, &threads[i], thread.Anchor); err != nil {
			s.Notices.Warnf("cannot tell where thread %s is now: %v", threads[i].ShortID, err)
		}
	}
	return threads
}

// CountUnsent says how many of a task's threads a review would send. It does not run git.
func (s *Service) CountUnsent(ctx context.Context, id schema.TaskID) (int, error) {
	task, err := s.Board.Find(ctx, string(id))
	if err != nil {
		return 0, err
	}
	sent := s.sent(id)
	count := 0
	for _, thread := range task.Threads {
		if unplaced(task, thread, sent).Unsent {
			count++
		}
	}
	return count, nil
}

// unplaced returns what the board says of a thread.
func unplaced(task *gitboard.Task, thread gitboard.Thread, sent map[schema.EventID]bool) view.Thread {
	shown := view.Thread{
		ID:         thread.ID,
		ShortID:    shortID(thread.ID, task.Threads),
		Task:       task.ID,
		Span:       thread.Anchor.Span,
		Unplaced:   true,
		Original:   thread.Anchor.Span,
		Commit:     thread.Anchor.Commit,
		Quote:      strings.Split(thread.Anchor.Quote, "\n"),
		Resolved:   thread.Resolved != nil,
		Resolution: thread.Resolved,
	}
	events := []schema.EventID{thread.Reopening}
	for _, c := range task.CommentsIn(thread.ID) {
		shown.Comments = append(shown.Comments, view.ThreadComment{ID: c.ID, Author: c.Author, Text: c.Text, At: c.At})
		events = append(events, c.ID)
	}
	shown.News = slices.DeleteFunc(events, func(id schema.EventID) bool { return id == "" || sent[id] })
	shown.Unsent = !shown.Resolved && len(shown.News) > 0
	return shown
}

// shortID is the shortest start of an id, of four characters or more, that no other thread of the task has.
func shortID(id schema.EventID, threads []gitboard.Thread) string {
	const shortest = 4
	for length := shortest; length < len(id); length++ {
		start := string(id[:length])
		isShared := slices.ContainsFunc(threads, func(other gitboard.Thread) bool {
			return other.ID != id && strings.HasPrefix(string(other.ID), start)
		})
		if !isShared {
			return start
		}
	}
	return string(id)
}
