package threads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// mostLines keeps a quote well below the limit of an event's text.
const mostLines = 1000

// LineComment opens a thread.
type LineComment struct {
	// Span may leave out EndLine, for one line, and Side, for the new one. Its path may be absolute.
	schema.Span
	Text string
	// Dir is the folder that the person is in, if a relative path may start there.
	Dir string
	// Seen is the lines as the writer saw them, if that was a while ago. The comment then goes where they are now.
	Seen []string
	// SeenIn is the blob in which the writer counted the lines. It is surer than Seen, since it has their neighbours.
	SeenIn repo.Hash
}

// Comment opens a thread on some lines of a task's work, committed or not.
func (s *Service) Comment(ctx context.Context, name string, comment LineComment) (view.Thread, error) {
	comment.EndLine = cmp.Or(comment.EndLine, comment.Line)
	comment.Side = cmp.Or(comment.Side, schema.NewSide)
	if err := comment.Check(); err != nil {
		return view.Thread{}, err
	}
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return view.Thread{}, err
	}
	anchor, err := s.anchor(ctx, task, comment)
	if err != nil {
		return view.Thread{}, err
	}
	return s.change(ctx, string(task.ID), func(d *gitboard.Draft, task *gitboard.Task) (schema.EventID, error) {
		return d.OpenThread(task.ID, anchor, comment.Text)
	})
}

func (s *Service) anchor(ctx context.Context, task *gitboard.Task, comment LineComment) (schema.Anchor, error) {
	sides, err := s.sidesOf(ctx, task.ID)
	if err != nil {
		return schema.Anchor{}, err
	}
	version := sides.of(comment.Side)
	if sides.after.commit == "" {
		return schema.Anchor{}, errNoCode(task)
	}
	span := comment.Span
	paths := local.PathsFor(span.Path, comment.Dir, sides.after.dir, s.Repo.Checkout, s.Repo.MainCheckout)
	if len(paths) == 0 {
		return schema.Anchor{}, schema.Invalid.Errorf("path",
			"%q is outside the task's work; give the path from the top of the repository", span.Path)
	}
	var lines text
	for _, span.Path = range paths {
		lines, err = version.read(span.Path)
		if !errors.Is(err, ErrMissing) {
			break
		}
	}
	if err != nil {
		return schema.Anchor{}, explainUnread(task, sides, span, err)
	}
	if err := version.checkTracked(ctx, span.Path); err != nil {
		return schema.Anchor{}, err
	}
	span, err = s.follow(span, comment, lines)
	if err != nil {
		return schema.Anchor{}, err
	}
	if err := checkLines(span, lines); err != nil {
		return schema.Anchor{}, err
	}
	quote := lines[span.Line-1 : span.EndLine].quote()
	if err := version.checkQuotable(ctx, span.Path, quote); err != nil {
		return schema.Anchor{}, schema.Errorf("%w; %s comments on the task as a whole", err, schema.OpComment.On(task.ID, "TEXT"))
	}
	return schema.Anchor{
		Span:   span,
		Commit: schema.CommitID(version.commit),
		Quote:  strings.Join(quote, "\n"),
		Around: surroundingsOf(lines, span.Line-1, len(quote)).String(),
	}, nil
}

func errNoCode(task *gitboard.Task) error {
	if task.Branch == "" {
		return schema.Conflict.Errorf("", "task %s has no work to comment on yet; %s comments on the task as a whole",
			task.ID, schema.OpComment.On(task.ID, "TEXT"))
	}
	return schema.Conflict.Errorf("", "branch %s is not in this clone; `git fetch` brings it once it is pushed",
		task.Branch)
}

func explainUnread(task *gitboard.Task, sides sides, span schema.Span, err error) error {
	if !HasNoLines(err) {
		return fmt.Errorf("cannot read %q: %w", span.Path, err)
	}
	if !errors.Is(err, ErrMissing) {
		return schema.Invalid.Errorf("path", "%q %v, so it has no lines to comment on; %s comments on the task as a whole",
			span.Path, err, schema.OpComment.On(task.ID, "TEXT"))
	}
	_, beforeErr := sides.before.read(span.Path)
	_, afterErr := sides.after.read(span.Path)
	switch {
	case beforeErr == nil:
		return schema.Invalid.Errorf("path", "the work deletes or renames %q; comment on its old side", span.Path)
	case afterErr == nil:
		return schema.Invalid.Errorf("path", "%q is new in the work, so it has no old side; comment on its new side",
			span.Path)
	}
	return schema.Unknown.Lookupf("path", span.Path, "the work of task %s has no file %q; %s lists the files that it changes",
		task.ID, span.Path, schema.OpDiff.On(task.ID).With("stat", ""))
}

// follow moves a span to where the lines that the writer saw are now.
func (s *Service) follow(span schema.Span, comment LineComment, lines text) (schema.Span, error) {
	start := span.Line - 1
	length := span.EndLine - start
	found := true
	switch {
	case comment.SeenIn != "":
		content, err := s.Repo.Blob(comment.SeenIn, largestFile)
		if err != nil {
			return span, fmt.Errorf("cannot read %q as you saw it: %w", span.Path, err)
		}
		seen := textOf(content)
		if err := checkLines(span, seen); err != nil {
			return span, err
		}
		if !slices.Equal(seen, lines) {
			was := trail{surroundings: surroundingsOf(seen, start, length), quote: seen[start:span.EndLine].quote(), start: start}
			start, found = was.find(lines)
		}
	case len(comment.Seen) > 0:
		// Without their neighbours, nothing tells several copies apart.
		length = len(comment.Seen)
		starts := lines.occurrences(textOf([]byte(strings.Join(comment.Seen, "\n") + "\n")).quote())
		if len(starts) == 1 {
			start = starts[0]
		}
		found = slices.Contains(starts, start)
	}
	if !found {
		return span, schema.Conflict.Errorf("line", "%s has changed since you read it; look at it again", span.Label())
	}
	span.Line = start + 1
	span.EndLine = start + length
	return span, nil
}

func checkLines(span schema.Span, lines text) error {
	if span.EndLine > len(lines) {
		return schema.Invalid.Errorf("line", "%q has no line %d; it has %s on the %s side",
			span.Path, span.EndLine, gitboard.Count(len(lines), "line"), span.Side)
	}
	if count := span.EndLine - span.Line + 1; count > mostLines {
		return schema.Invalid.Errorf("endLine", "the range has %d lines and the limit is %d; name fewer", count, mostLines)
	}
	return nil
}

// Reply adds a comment to a thread. It does not reopen one that is resolved.
func (s *Service) Reply(ctx context.Context, name, thread, text string) (view.Thread, error) {
	answered, err := s.change(ctx, name, func(d *gitboard.Draft, task *gitboard.Task) (schema.EventID, error) {
		found, err := task.FindThread(thread)
		if err != nil {
			return "", err
		}
		_, err = d.Reply(task.ID, found.ID, text)
		return found.ID, err
	})
	if err == nil && answered.Resolved {
		s.Notices.Notef("the thread is resolved, so this reply is not sent to the agent; %s reopens it",
			schema.OpReview.On(answered.Task).With("reopen", answered.ShortID))
	}
	return answered, err
}

// Mark resolves or reopens threads.
type Mark struct {
	Threads  []string
	Resolved bool
	// Reply is added to each thread first, unless it is empty.
	Reply string
}

// Mark changes all of the threads or none. It returns them in the order in which they were named.
func (s *Service) Mark(ctx context.Context, name string, mark Mark) ([]view.Thread, error) {
	return s.changeAll(ctx, name, func(d *gitboard.Draft, task *gitboard.Task) ([]schema.EventID, error) {
		if !s.Caller.OwnsTask(task.ID) {
			if err := s.Caller.Require(schema.MayEdit); err != nil {
				return nil, err
			}
		}
		var marked []schema.EventID
		for _, thread := range mark.Threads {
			found, err := task.FindThread(thread)
			if err != nil {
				return nil, err
			}
			if slices.Contains(marked, found.ID) {
				continue
			}
			marked = append(marked, found.ID)
			if strings.TrimSpace(mark.Reply) != "" {
				if _, err := d.Reply(task.ID, found.ID, mark.Reply); err != nil {
					return nil, err
				}
			}
			if err := d.SetResolved(task.ID, found.ID, mark.Resolved); err != nil {
				return nil, err
			}
		}
		return marked, nil
	})
}

// change runs a command that names the one thread which it is about.
func (s *Service) change(
	ctx context.Context, name string, decide func(*gitboard.Draft, *gitboard.Task) (schema.EventID, error),
) (view.Thread, error) {
	threads, err := s.changeAll(ctx, name, func(d *gitboard.Draft, task *gitboard.Task) ([]schema.EventID, error) {
		id, err := decide(d, task)
		return []schema.EventID{id}, err
	})
	if err != nil {
		return view.Thread{}, err
	}
	return threads[0], nil
}

func (s *Service) changeAll(
	ctx context.Context, name string, decide func(*gitboard.Draft, *gitboard.Task) ([]schema.EventID, error),
) ([]view.Thread, error) {
	var task *gitboard.Task
	var ids []schema.EventID
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		found, err := d.Find(name)
		if err != nil {
			return err
		}
		ids, err = decide(d, found)
		task = d.Current(found.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Notices.Warn(s.noteOwnAnswers(task.ID, events))
	changed := make([]gitboard.Thread, len(ids))
	for i, id := range ids {
		at := slices.IndexFunc(task.Threads, func(thread gitboard.Thread) bool { return thread.ID == id })
		changed[i] = task.Threads[at]
	}
	return s.present(context.WithoutCancel(ctx), task, changed), nil
}
