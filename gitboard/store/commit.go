package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// CommitOptions says what Commit does besides its defaults.
type CommitOptions struct {
	Author schema.Person
	// All includes the files that wait on another branch.
	All bool
	// Message replaces the one that lists the changes.
	Message string
	// NoVerify skips git's pre-commit and commit-msg hooks.
	NoVerify bool
	// Edits are the tool's own changes to files that people also edit.
	Edits []Edit
}

// Edit is a change to a file at the top of the repository. Apply makes it in any version of the file.
type Edit struct {
	Path  string
	Apply func(content []byte) []byte
}

// Committed says what Commit did. Commit is empty if there was nothing to commit.
type Committed struct {
	Commit repo.Hash     `json:"commit"`
	Branch schema.Branch `json:"branch"`
	Events int           `json:"events"`
	Files  []string      `json:"files"`
	// LeftOut counts the events that wait on another branch.
	LeftOut int `json:"leftOut"`
}

// parcel is the board files that one commit adds.
type parcel struct {
	paths   []string
	events  []schema.Event
	leftOut int
	// waitedOn is each change file's WaitsOn from before, to go back to on failure.
	waitedOn map[schema.ChangePath]schema.Branch
}

// Commit commits, on the current branch, the unsent files that it lacks. The
// board is not locked while git runs, since git's hooks may call kangentic.
func (s *Store) Commit(ctx context.Context, options CommitOptions) (Committed, error) {
	branch, err := s.branchToCommitOn()
	if err != nil {
		return Committed{}, err
	}
	ctx, unlock, err := s.lockCommits(ctx)
	if err != nil {
		return Committed{}, err
	}
	defer unlock()
	if err := cmp.Or(s.settleCommit(ctx), s.exclude()); err != nil {
		return Committed{}, err
	}
	parent, err := s.repo.Resolve(repo.Head)
	if err != nil {
		return Committed{}, err
	}
	edits, err := s.prepareEdits(ctx, parent, options.Edits)
	if err != nil {
		return Committed{}, err
	}
	p, err := s.pack(ctx, options.Author, branch, parent, func(*outboxEntry, *fileRecord) bool { return options.All })
	if err != nil {
		return Committed{}, err
	}
	result := Committed{Branch: branch, Events: len(p.events), LeftOut: p.leftOut, Files: append([]string{}, p.paths...)}
	for _, edit := range edits {
		result.Files = append(result.Files, edit.path)
	}
	if len(result.Files) == 0 {
		return result, nil
	}
	options.Message = cmp.Or(options.Message, commitMessage(p.events, slices.Contains(result.Files, schema.LayoutFile)))
	if err := s.commitFiles(ctx, parent, p.paths, edits, options); err != nil {
		if head, _ := s.repo.Resolve(repo.Head); head == parent {
			err = errors.Join(fmt.Errorf("%w; nothing was committed, and the changes are safe", err), s.unpack(ctx, p))
		}
		return Committed{}, err
	}
	if result.Commit, err = s.repo.Resolve(repo.Head); err == nil && branch == s.Branch && slices.Contains(result.Files, schema.LayoutFile) {
		err = s.noteOwnLayout(result.Commit)
	}
	return result, err
}

func (s *Store) branchToCommitOn() (schema.Branch, error) {
	if s.repo.Checkout == "" {
		return "", errors.New("a bare repository has no checkout to commit in; run this in one of its worktrees")
	}
	if operation := s.repo.Operation(); operation != "" {
		return "", fmt.Errorf("a %s is in progress; finish it or run `git %[1]s --abort` first", operation)
	}
	branch, err := s.repo.CurrentBranch()
	if branch == "" && err == nil {
		err = fmt.Errorf("HEAD is detached, so the commit would be on no branch; run `git switch %s` first", s.Branch)
	}
	return branch, err
}

// pack seals the journal, picks the files that parent lacks, and makes them wait
// on branch. That comes before the commit so that a crash cannot let them slip
// past review. A file that waits on another branch is picked only if released.
func (s *Store) pack(ctx context.Context, author schema.Person, branch schema.Branch, parent repo.Hash,
	released func(*outboxEntry, *fileRecord) bool,
) (p parcel, err error) {
	if err := s.locked(ctx, func(v *view) error { return v.seal(author) }); err != nil {
		return p, err
	}
	err = s.locked(ctx, func(v *view) error {
		p = parcel{waitedOn: map[schema.ChangePath]schema.Branch{}}
		o, entries, err := v.unsent()
		if err != nil {
			return err
		}
		for _, entry := range entries {
			held, err := s.repo.Lookup(parent, string(entry.Path))
			switch {
			case err != nil:
				return err
			case held.Hash != "":
			case entry.WaitsOn != "" && entry.WaitsOn != branch && !released(entry, v.cache.file(entry.Path)):
				p.leftOut += v.cache.file(entry.Path).events
			default:
				if err := s.addToParcel(&p, entry.Path, parent); err != nil {
					return err
				}
				p.waitedOn[entry.Path] = entry.WaitsOn
				entry.WaitsOn = branch
			}
		}
		if len(p.paths) == 0 {
			return nil
		}
		return o.save()
	})
	return p, err
}

// addToParcel adds a change file, and those of its attachments that the parent commit lacks.
func (s *Store) addToParcel(p *parcel, path schema.ChangePath, parent repo.Hash) error {
	events, err := s.readOutboxEvents(path)
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); mend it, or drop it with `kangentic discard`", s.outboxFile(string(path)), err)
	}
	p.paths = append(p.paths, string(path))
	p.events = append(p.events, events...)
	for _, e := range events {
		attachment := attachmentPath(e.Content)
		if e.Kind != schema.Attached || slices.Contains(p.paths, attachment) {
			continue
		}
		held, err := s.repo.Lookup(parent, attachment)
		if err != nil {
			return err
		}
		if _, err := os.Stat(s.outboxFile(attachment)); held.Hash == "" && err == nil {
			p.paths = append(p.paths, attachment)
		}
	}
	return nil
}

func (s *Store) unpack(ctx context.Context, p parcel) error {
	if len(p.waitedOn) == 0 {
		return nil
	}
	return s.locked(context.WithoutCancel(ctx), func(v *view) error {
		o, err := v.readOutbox()
		if err != nil {
			return err
		}
		for _, entry := range o.entries {
			if branch, packed := p.waitedOn[entry.Path]; packed {
				entry.WaitsOn = branch
			}
		}
		return o.save()
	})
}

func (s *Store) commitLock() string { return filepath.Join(s.dir, "commit.lock") }

func (s *Store) commitTether() string { return filepath.Join(s.dir, "commit.git") }

// lockCommits makes Commit and Sync take turns, also with the git of one that was killed.
func (s *Store) lockCommits(ctx context.Context) (_ context.Context, unlock func(), err error) {
	if unlock, err = private.Lock(s.commitLock()); err != nil {
		return ctx, nil, explainWrite(err)
	}
	if ctx, err = repo.Tether(ctx, s.commitTether(), repo.OrphanPatience); err != nil {
		unlock()
	}
	return ctx, unlock, err
}

func commitMessage(events []schema.Event, withLayout bool) string {
	const listed = 30
	tasks := map[schema.TaskID]bool{}
	var lines []string
	for i := range events {
		e := &events[i]
		if i < listed {
			lines = append(lines, fmt.Sprintf("%s %s: %s", e.Task, schema.OneLine(gitboard.Excerpt(e.Title)), gitboard.Sentence(e)))
		}
		tasks[events[i].Task] = true
	}
	if more := len(events) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	subject := fmt.Sprintf("Board: %s to %s", gitboard.Count(len(events), "change"), gitboard.Count(len(tasks), "task"))
	switch len(tasks) {
	case 0:
		return "Board: update the layout"
	case 1:
		subject = fmt.Sprintf("Board: %.60s", schema.OneLine(events[len(events)-1].Title))
	}
	if withLayout {
		subject += ", and the layout"
	}
	return subject + "\n\n" + strings.Join(lines, "\n")
}
