package changes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// reviewRef leads to a commit with the files that the person last reviewed. Its only ancestor has the files that they
// were compared with. Neither is a commit of the branch, so a rebase and `git gc` leave them alone.
func reviewRef(task schema.TaskID) repo.Ref { return repo.Ref("refs/kangentic/reviewed/" + task) }

// FinishedReview says what a person has reviewed.
type FinishedReview struct {
	Task       schema.TaskID `json:"task"`
	ShortID    string        `json:"shortId"`
	Span       DiffSpan      `json:"span"`
	ReviewedAt time.Time     `json:"reviewedAt"`
}

// FinishReview records that the person has reviewed a task. seen is the Span of the diff that they read, so that what
// the agent wrote meanwhile stays new. If it is empty, the review covers the change as it is now.
func (s *Service) FinishReview(ctx context.Context, name string, seen DiffSpan) (FinishedReview, error) {
	if err := s.Caller.NeedsPerson(schema.OpDiff.Action().With("reviewed", "")); err != nil {
		return FinishedReview{}, err
	}
	defer s.Repo.Close()
	src, err := s.locate(ctx, name)
	if err != nil {
		return FinishedReview{}, err
	}
	task := src.task
	if seen == (DiffSpan{}) {
		seen, err = s.spanOf(ctx, src)
	} else {
		err = s.checkSpan(seen)
	}
	if err != nil {
		return FinishedReview{}, err
	}
	if seen.To == "" {
		return FinishedReview{}, schema.Conflict.Errorf("", "task %s has no work to review; %s starts its agent",
			task.shortID, schema.OpSpawn.On(schema.TaskID(task.shortID)))
	}
	at, err := s.saveReview(ctx, task.Card.ID, seen)
	if err != nil {
		return FinishedReview{}, fmt.Errorf("cannot record the review of task %s: %w", task.shortID, err)
	}
	return FinishedReview{Task: task.Card.ID, ShortID: task.shortID, Span: seen, ReviewedAt: at}, nil
}

func (s *Service) checkSpan(span DiffSpan) error {
	for _, tree := range []repo.Hash{span.From, span.To} {
		if schema.CommitID(tree).Valid() {
			if _, err := s.Repo.Tree(tree); err == nil {
				continue
			}
		}
		return schema.Invalid.Errorf("span", "%q is not a tree in this clone; read the diff again, and give its span", tree)
	}
	return nil
}

func (s *Service) saveReview(ctx context.Context, task schema.TaskID, span DiffSpan) (time.Time, error) {
	s.Repo.Close() // git may just have written the trees
	before, err := s.commitCode(span.From, "Hold what task "+string(task)+" was compared with")
	if err != nil {
		return time.Time{}, err
	}
	reviewed, err := s.commitCode(span.To, "Hold what was reviewed of task "+string(task), before)
	if err != nil {
		return time.Time{}, err
	}
	if _, err := s.git(ctx, "-c", "core.logAllRefUpdates=false", "update-ref", string(reviewRef(task)), string(reviewed)); err != nil {
		return time.Time{}, err
	}
	commit, err := s.Repo.Commit(reviewed)
	return commit.Time().UTC(), err
}

// commitCode leaves the board's files out, so that a review keeps no text of a task that is purged later.
func (s *Service) commitCode(tree repo.Hash, subject string, parents ...repo.Hash) (repo.Hash, error) {
	code, err := s.Repo.WriteTree(tree, map[string]repo.Hash{schema.ChangesDir: "", schema.AttachmentsDir: ""})
	if err != nil {
		return "", err
	}
	return s.Repo.WriteCommit(repo.Commit{Tree: code, Parents: parents}, "kangentic <kangentic@localhost>", subject)
}

// chooseOldSide fills in the diff's last review, and the tree to compare with.
func (s *Service) chooseOldSide(ctx context.Context, diff *TaskDiff, request DiffRequest) error {
	diff.old = diff.Span.From
	reviewed, err := s.Repo.Resolve(reviewRef(diff.Task))
	if err != nil || reviewed == "" {
		return err
	}
	commit, err := s.Repo.Commit(reviewed)
	if err != nil {
		return fmt.Errorf("cannot read the last review; `git update-ref -d %s` forgets it: %w", reviewRef(diff.Task), err)
	}
	diff.ReviewedAt = new(commit.Time().UTC())
	if !request.SinceReview {
		return nil
	}
	diff.SinceReview = true
	diff.old, err = s.replay(ctx, reviewed, commit, diff.Span)
	if err != nil {
		return fmt.Errorf("cannot compare task %s with its last review: %w", diff.ShortID, err)
	}
	return nil
}

// reviewFiles lists the files in which this clone keeps how a task's review stands.
func (s *Service) reviewFiles(task schema.TaskID) []string {
	sent := s.Clone.Home.Reviews().SentComments(task)
	return []string{s.Clone.Home.Reviews().Viewed(task), sent, sent + ".lock"}
}

// Remembered names the ref of a task's last review, or else a file of the review. It is empty if there is neither.
func (s *Service) Remembered(task schema.TaskID) string {
	if reviewed, _ := s.Repo.Resolve(reviewRef(task)); reviewed != "" { // a damaged ref is for git to report
		return string(reviewRef(task))
	}
	for _, file := range s.reviewFiles(task) {
		if private.Size(file) > 0 {
			return file
		}
	}
	return ""
}

// Forget removes the person's marks and last review of a task, and the list of the comments that were sent.
func (s *Service) Forget(ctx context.Context, task schema.TaskID) error {
	for _, file := range s.reviewFiles(task) {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	reviewed, err := s.Repo.Resolve(reviewRef(task))
	if err != nil || reviewed == "" {
		return err
	}
	return s.Repo.UpdateRef(ctx, reviewRef(task), "", reviewed, "forget a review")
}
