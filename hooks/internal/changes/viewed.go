package changes

import (
	"context"
	"encoding/json"
	"slices"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/patch"
	"kangentic/schema"
)

// ViewedMark marks a file of a task's diff as read, or takes that back.
type ViewedMark struct {
	Path string `json:"path"`
	// Digest is that of the change which the person saw. If it is empty, the mark is for the change as it is now.
	Digest patch.FileDigest `json:"digest,omitempty"`
	Viewed bool             `json:"viewed"`
}

// Mark records whether the person has read a file's change.
func (s *Service) Mark(ctx context.Context, name string, mark ViewedMark) (ViewedMark, error) {
	if err := s.Caller.NeedsPerson(schema.OpDiff.Action().With("viewed", "FILE")); err != nil {
		return mark, err
	}
	if mark.Path == "" {
		return mark, schema.Invalid.Errorf("path", "name the file to mark, by its path from the top of the repository")
	}
	task, err := s.find(ctx, name)
	if err != nil {
		return mark, err
	}
	if mark.Digest == "" {
		file, err := s.changedFile(ctx, task, mark.Path)
		if err != nil {
			return mark, err
		}
		mark.Path = file.Path
		mark.Digest = file.Digest
	}
	return mark, s.marks(task.Card.ID).set(mark)
}

func (s *Service) changedFile(ctx context.Context, task *subject, path string) (*patch.DiffFile, error) {
	diff, err := s.Diff(ctx, string(task.Card.ID), DiffRequest{})
	if err != nil {
		return nil, err
	}
	file := diff.File(path)
	if file == nil {
		return nil, diff.NoSuchFile(path)
	}
	return file, nil
}

// NoSuchFile is the error for a path that File does not find.
func (d *TaskDiff) NoSuchFile(path string) error {
	return schema.Unknown.Errorf("path", "the diff of task %s has no file %q; %s lists its files",
		d.ShortID, path, schema.OpDiff.On(schema.TaskID(d.ShortID)).With("stat", ""))
}

// viewed has, for each path, the latest changes that the person has marked.
type viewed map[string][]patch.FileDigest

// keptDigests is two, since a file has one change against the base and another since the last review.
const keptDigests = 2

func (v viewed) has(file *patch.DiffFile) bool { return slices.Contains(v[file.Path], file.Digest) }

// markFile holds one task's marks.
type markFile struct {
	home home.Board
	task schema.TaskID
}

func (s *Service) marks(task schema.TaskID) markFile { return markFile{home: s.Clone.Home, task: task} }

// read takes a damaged file for an empty one, which only shows the files as unread again.
func (f markFile) read() viewed {
	var marks viewed
	data, _ := private.Read(f.home.Reviews().Viewed(f.task))
	if json.Unmarshal(data, &marks) != nil || marks == nil {
		return viewed{}
	}
	return marks
}

func (f markFile) set(mark ViewedMark) error {
	unlock, err := private.Lock(f.home.Reviews().ViewedLock())
	if err != nil {
		return err
	}
	defer unlock()
	marks := f.read()
	digests := marks[mark.Path]
	switch {
	case !mark.Viewed:
		delete(marks, mark.Path)
	case !slices.Contains(digests, mark.Digest):
		digests = append(digests, mark.Digest)
		marks[mark.Path] = digests[max(0, len(digests)-keptDigests):]
	}
	data, err := json.Marshal(marks)
	if err != nil {
		return err
	}
	return private.Write(f.home.Reviews().Viewed(f.task), data)
}
