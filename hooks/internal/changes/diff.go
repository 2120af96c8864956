package changes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/patch"
	"kangentic/schema"
)

// DiffRequest says which of a task's diffs to read.
type DiffRequest struct {
	// SinceReview leaves out what the person had seen when they last finished a review. With no review it does nothing.
	SinceReview bool
}

// TaskDiff is what a task changes, apart from change files and attachments.
type TaskDiff struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Branch  schema.Branch `json:"branch"`
	Base    schema.Branch `json:"base"`
	// Tip is the newest commit of the work that is shown.
	Tip repo.Hash `json:"tip,omitempty"`
	// Landed is the commit of the base that holds the work, if the diff is of work that has landed.
	Landed repo.Hash `json:"landed,omitempty"`
	// Span is the whole change, even if Files has only what is new since a review.
	Span DiffSpan `json:"span"`

	// ReviewedAt is when the person last finished a review of the task.
	ReviewedAt *time.Time `json:"reviewedAt"`
	// SinceReview is true if Files has only what is new since then.
	SinceReview bool `json:"sinceReview"`

	Added   int              `json:"added"`
	Removed int              `json:"removed"`
	Files   []patch.DiffFile `json:"files"`
	// Gaps lists what the diff cannot show.
	Gaps []DiffGap `json:"gaps"`

	// Stamp is what Service.Stamp returned when the diff was read.
	Stamp Stamp `json:"-"`
	// old is the tree that the old side of Files belongs to.
	old repo.Hash
}

// DiffSpan is the two trees between which a change lies. Both are empty for a task that has no work.
type DiffSpan struct {
	From repo.Hash `json:"from"`
	// To holds the uncommitted files too. No ref need lead to it.
	To repo.Hash `json:"to"`
}

// DiffGap is something that a diff leaves out.
type DiffGap struct {
	Cause GapCause `json:"cause"`
	// Path is set if the gap is one file.
	Path string `json:"path,omitempty"`
	// Rescue holds the files of a GapRescued.
	Rescue repo.Ref `json:"rescue,omitempty"`
}

// GapCause says why a diff leaves something out.
type GapCause string

// The causes of gaps.
const (
	// GapMerging leaves the uncommitted files out, since the worktree has stopped half-way through a merge or a rebase.
	GapMerging GapCause = "merging"
	// GapElsewhere leaves out what only the worktree has, since it is not at the newest commit of the work.
	GapElsewhere GapCause = "elsewhere"
	// GapRescued leaves out the uncommitted files that were saved when the worktree was removed.
	GapRescued GapCause = "rescued"
	// GapEarlierCommits shows only the last commit of a landing, since this clone cannot tell where the work began.
	GapEarlierCommits GapCause = "earlierCommits"
	// GapTooLarge is an untracked file of more than MaxUntrackedBytes.
	GapTooLarge GapCause = "tooLarge"
	// GapUnreadable is an uncommitted file that cannot be opened.
	GapUnreadable GapCause = "unreadable"
	// GapRepository is an untracked folder that is a git repository of its own.
	GapRepository GapCause = "repository"
)

// File returns the change to the file that has a path, or had it before a rename. It is nil if there is none.
func (d *TaskDiff) File(path string) *patch.DiffFile {
	at := slices.IndexFunc(d.Files, func(file patch.DiffFile) bool { return file.Path == path })
	if at < 0 && path != "" {
		at = slices.IndexFunc(d.Files, func(file patch.DiffFile) bool { return file.OldPath == path })
	}
	if at < 0 {
		return nil
	}
	return &d.Files[at]
}

// KeepOnly drops every file but one. Added and Removed still count them all.
func (d *TaskDiff) KeepOnly(path string) error {
	file := d.File(path)
	if file == nil {
		return d.NoSuchFile(path)
	}
	d.Files = []patch.DiffFile{*file}
	return nil
}

// DropLines leaves only the list of files.
func (d *TaskDiff) DropLines() {
	for i := range d.Files {
		d.Files[i].Hunks = nil
	}
}

// Diff reads a task's change. It does not use the network, except to fill in a partial clone.
func (s *Service) Diff(ctx context.Context, name string, request DiffRequest) (*TaskDiff, error) {
	defer s.Repo.Close() // so that later reads see the objects which git has written
	src, err := s.locate(ctx, name)
	if err != nil {
		return nil, err
	}
	diff := &TaskDiff{
		Task:    src.task.Card.ID,
		ShortID: src.task.shortID,
		Title:   src.task.Card.Title,
		Branch:  src.task.Branch,
		Base:    src.task.Base.Name,
		Tip:     src.to,
		Landed:  src.landed,
		Files:   []patch.DiffFile{},
		Gaps:    append([]DiffGap{}, src.gaps...),
		Stamp:   s.stampOf(src),
	}
	diff.Span, err = s.spanOf(ctx, src)
	if err != nil || diff.Span.To == "" {
		return diff, err
	}
	if err := s.chooseOldSide(ctx, diff, request); err != nil {
		return nil, err
	}
	if err := s.readFiles(ctx, diff, src); err != nil {
		return nil, fmt.Errorf("cannot read the change of task %s: %w", diff.ShortID, err)
	}
	return diff, nil
}

func (s *Service) readFiles(ctx context.Context, diff *TaskDiff, src *source) error {
	output, err := s.compare(ctx, diff, patch.Options()...)
	if err != nil {
		return err
	}
	diff.Files, err = patch.Parse(output)
	if err != nil {
		return err
	}
	marks := s.marks(diff.Task).read()
	for i := range diff.Files {
		file := &diff.Files[i]
		file.Viewed = marks.has(file)
		file.Uncommitted = src.checkout.has(file.Path)
		diff.Added += file.Added
		diff.Removed += file.Removed
	}
	return s.markGenerated(ctx, diff, src.checkout)
}

// Patch returns a diff in the form that `git apply` takes, binary files included.
func (s *Service) Patch(ctx context.Context, diff *TaskDiff) (string, error) {
	if len(diff.Files) == 0 {
		return "", nil
	}
	output, err := s.compare(ctx, diff, "--patch", "--binary")
	if err != nil {
		return "", err
	}
	return output + "\n", nil
}

// compare uses git's plumbing, which ignores nearly all of the person's settings for diffs, and overrides the rest.
// It finds renames as the room work does, so that both count the same.
func (s *Service) compare(ctx context.Context, diff *TaskDiff, options ...string) (string, error) {
	args := slices.Concat(
		[]string{"-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false"},
		[]string{"diff-tree", "-r", "--find-renames", "--unified=3", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"},
		options,
		[]string{string(diff.old), string(diff.Span.To)},
		[]string{"--", ":(top,exclude)" + schema.ChangesDir, ":(top,exclude)" + schema.AttachmentsDir},
	)
	env := []string{"GIT_LITERAL_PATHSPECS=0", "GIT_DIFF_OPTS="}
	return s.Repo.Run(ctx, repo.Command{Args: args, Env: env, Unattended: true})
}

// Whole returns a file's change as one hunk, which has every line of the file. A file with no text keeps its own hunks.
func (s *Service) Whole(file *patch.DiffFile) ([]patch.DiffHunk, error) {
	if !file.HasContent() || file.Binary || file.Status == patch.FileAdded {
		return file.Hunks, nil
	}
	defer s.Repo.Close()
	content, err := s.Repo.BlobOfMany(file.Blob, MaxUntrackedBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	return []patch.DiffHunk{patch.Whole(file, string(content))}, nil
}
