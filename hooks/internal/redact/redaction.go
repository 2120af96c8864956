package redact

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"kangentic/gitboard/home"
	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Redaction knows where some tasks have left text in a history.
type Redaction struct {
	*History
	purged []schema.TaskID
	traces []*traces
	// copies has the redacted form of each change file that holds such text.
	copies map[repo.Hash]redactedFile
	// bystanders are the other tasks in those files.
	bystanders map[schema.TaskID]bool
	// attachments is true of those that go, and false of those that another task has too.
	attachments map[schema.ContentHash]bool
	// renamed holds the new names of the branches that it has renamed in this clone.
	renamed map[repo.Ref]bool

	writer *repo.Rewriter
	notes  *notes.Redactor
}

type redactedFile struct {
	blob    repo.Hash
	content []byte
	// shared is true if the file holds events of other tasks.
	shared bool
}

// Redaction looks for the text of the purged tasks. own adds their events that git may not hold.
func (h *History) Redaction(purged []schema.TaskID, own []schema.Event) (*Redaction, error) {
	r := &Redaction{
		History:     h,
		purged:      slices.Compact(slices.Sorted(slices.Values(purged))),
		copies:      map[repo.Hash]redactedFile{},
		bystanders:  map[schema.TaskID]bool{},
		attachments: map[schema.ContentHash]bool{},
		renamed:     map[repo.Ref]bool{},
		notes:       notes.NewRedactor(h.repo, purged),
	}
	r.writer = &repo.Rewriter{Repo: h.repo, Folder: home.BoardsDir, File: r.file, Message: r.message}
	for _, task := range r.purged {
		r.traces = append(r.traces, newTraces(task))
	}
	r.trace(own)
	if err := h.eachFile(r.read); err != nil {
		return nil, err
	}
	for _, t := range r.traces {
		maps.Copy(r.attachments, t.attachments)
	}
	if len(r.attachments) == 0 {
		return r, nil
	}
	return r, h.eachFile(r.keepOthersAttachments)
}

// trace takes in the events of the purged tasks, and returns the tasks of the rest.
func (r *Redaction) trace(events []schema.Event) (others []schema.TaskID) {
	for i := range events {
		if at := slices.Index(r.purged, events[i].Task); at >= 0 {
			r.traces[at].add(&events[i])
		} else {
			others = append(others, events[i].Task)
		}
	}
	return others
}

func (r *Redaction) read(blob repo.Hash, content []byte) error {
	redacted := schema.Redact(content, r.purged)
	if bytes.Equal(redacted, content) {
		return nil
	}
	others := r.trace(schema.ReadableEvents(content))
	for _, task := range others {
		r.bystanders[task] = true
	}
	copied, err := r.repo.WriteBlob(redacted)
	r.copies[blob] = redactedFile{blob: copied, content: redacted, shared: len(others) > 0}
	return err
}

func (r *Redaction) keepOthersAttachments(blob repo.Hash, content []byte) error {
	if copied, found := r.copies[blob]; found {
		content = copied.content
	}
	for attachment := range r.attachments {
		if bytes.Contains(content, []byte(attachment)) {
			r.attachments[attachment] = false
		}
	}
	return nil
}

func (r *Redaction) file(name string, blob repo.Hash) (repo.Hash, error) {
	if r.attachments[schema.ContentHash(name)] {
		return "", nil
	}
	if copied, found := r.copies[blob]; found {
		return copied.blob, nil
	}
	return blob, nil
}

// StandIns returns, in redacted form, the tasks' change files that the upstream has never held or has lost.
// An older build sends any file of its own that the upstream lacks, so the path must be taken.
//
// It leaves out a file that only another branch holds, if that would take other tasks' changes past their review.
func (r *Redaction) StandIns(ctx context.Context) (map[schema.ChangePath][]byte, error) {
	if len(r.copies) == 0 || r.remote.refs == nil {
		return nil, nil
	}
	upstream, err := r.list(ctx, []repo.Hash{r.remote.refs[r.remote.boardRef()]})
	if err != nil {
		return nil, err
	}
	tip, err := r.repo.Resolve(repo.BranchRef(r.branch))
	if err != nil {
		return nil, err
	}
	elsewhere, err := r.listOtherBranches(ctx, tip)
	if err != nil {
		return nil, err
	}
	standIns := map[schema.ChangePath][]byte{}
	for blob, copied := range r.copies {
		path := r.files[blob]
		awaitsReview := copied.shared && elsewhere.has(path)
		if !upstream.has(path) && !awaitsReview {
			standIns[path] = copied.content
		}
	}
	return standIns, nil
}

// listOtherBranches lists the change files that some branch has, and the board branch at tip never had.
func (r *Redaction) listOtherBranches(ctx context.Context, tip repo.Hash) (listing, error) {
	all, err := r.list(ctx, r.remote.tips(), "--branches")
	if err != nil {
		return nil, err
	}
	board, err := r.list(ctx, []repo.Hash{tip})
	maps.DeleteFunc(all, func(blob repo.Hash, _ schema.ChangePath) bool { return board[blob] != "" })
	return all, err
}
