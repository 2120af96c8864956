package query

import (
	"context"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// Detail is a task with all that `show` adds.
type Detail struct {
	view.Task
	// Behind counts the commits of the base that the task's worktree lacks.
	Behind        int                  `json:"behind"`
	Attachments   []view.Attachment    `json:"attachments"`
	Comments      []Comment            `json:"comments"`
	Threads       []view.Thread        `json:"threads"`
	Overridden    []view.Override      `json:"overridden"`
	DeleteRequest *local.DeleteRequest `json:"deleteRequest,omitempty"`
	// WaitsFor has a sentence for each of Waits.
	WaitsFor []string `json:"waitsFor"`
	// Blockers is After, as tasks. Waits names those that the task still waits for.
	Blockers []view.Task `json:"-"`
	// Waits says what keeps it from starting or moving on.
	Waits []view.Wait `json:"waits"`
}

// Comment is a remark on a task.
type Comment struct {
	ID     schema.EventID `json:"-"`
	Author string         `json:"author"`
	Text   string         `json:"text"`
	At     time.Time      `json:"at"`
	schema.InThread
}

// Show returns one task in full.
func (s *Service) Show(ctx context.Context, name string) (Detail, error) {
	var task *gitboard.Task
	presented, err := s.present(ctx, func(b *gitboard.Board) ([]gitboard.Card, error) {
		found, err := b.Find(name)
		if err != nil {
			return nil, err
		}
		task = found
		return append([]gitboard.Card{task.Card}, waits.BlockersOf(b, task.Card)...), nil
	})
	if err != nil {
		return Detail{}, s.explainRemoved(ctx, name, err)
	}
	detail := Detail{
		Task:       presented[0],
		Blockers:   presented[1:],
		Comments:   commentsOf(task),
		Overridden: overridesOf(task),
	}
	if detail.Worktree != "" {
		detail.Behind = detail.Work.Behind
	}

	// The task is worth showing without these.
	s.Notices.Warn(s.Work.AddDetails(ctx, task.ID, &detail.Work))
	detail.Waits, err = s.Waits.For(ctx, task.Card)
	s.Notices.Warn(err)
	detail.WaitsFor = view.Sentences(detail.Waits)
	detail.DeleteRequest, err = s.Requests.Of(task.ID)
	s.Notices.Warn(err)

	detail.Threads = s.Threads.Of(ctx, task)

	detail.Attachments, err = s.Cards.AttachmentsOf(ctx, task.Card)
	return detail, err
}

func commentsOf(task *gitboard.Task) []Comment {
	comments := make([]Comment, len(task.Comments))
	for i, comment := range task.Comments {
		comments[i] = Comment{
			ID: comment.ID, Author: comment.Author, Text: comment.Text, At: comment.At, InThread: task.InThread(comment),
		}
	}
	return comments
}

func overridesOf(task *gitboard.Task) []view.Override {
	overrides := make([]view.Override, len(task.Overrides))
	for i, override := range task.Overrides {
		overrides[i] = view.OverrideOf(override)
	}
	return overrides
}

// explainRemoved says so if a task is unknown because a commit removed its change files. Other errors stay as they are.
func (s *Service) explainRemoved(ctx context.Context, name string, err error) error {
	if schema.KindOf(err) != schema.Unknown.Kind() {
		return err
	}
	id, removed, _ := s.Removals.FindTask(ctx, name) // if it cannot tell, the first error stands
	if !removed {
		return err
	}
	return schema.Unknown.Lookupf("task", name, "task %s went because a commit removed its change files; %s brings it back",
		id, schema.OpRestore.On(id))
}
