package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// fileStamp changes when a file does. It is empty for a file that is not there.
type fileStamp string

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fileStamp(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
}

// TakeRelisted counts the change files that the outbox's index had lost, and that have been listed again since the
// last call.
func (s *Store) TakeRelisted() int {
	count := s.relisted
	s.relisted = 0
	return count
}

// checkOutbox mends the outbox's index if that is damaged or gone, and returns its stamp.
// It reads the index only if that has changed since the cache was built.
func (v *view) checkOutbox(ctx context.Context, old state) (fileStamp, error) {
	path := v.home.OutboxIndex()
	isFirstBuild := old == state{}
	stamp := stampOf(path)
	if stamp == old.indexFile && !isFirstBuild {
		return stamp, nil
	}
	data, err := private.Read(path)
	if err != nil {
		return "", err
	}
	o, intact, err := salvageOutbox(v.home, data)
	if intact || err != nil {
		return stamp, err
	}
	written, err := outboxFiles(v.home)
	if err != nil {
		return "", err
	}
	if data == nil && len(written) == 0 {
		return stamp, nil // nothing has been sealed yet
	}
	// Only a first build searches the whole history for the commits that have retired files.
	if !isFirstBuild {
		return "", v.cache.damaged(errors.New("the outbox's index is damaged"))
	}
	if err := v.relist(ctx, o, written); err != nil {
		return "", err
	}
	return stampOf(path), nil
}

// salvageOutbox returns what can still be read of an index, and whether that is all of it.
func salvageOutbox(board home.Board, data []byte) (o *outbox, intact bool, err error) {
	o = &outbox{home: board}
	header, lines, _ := bytes.Cut(data, []byte("\n"))
	decodeErr := json.Unmarshal(header, &o.header)
	if err := o.header.Check(board.OutboxIndex()); err != nil {
		return nil, false, err
	}
	if decodeErr == nil && bytes.HasSuffix(data, []byte("\n")) && o.header.Sum == schema.DigestOf(string(lines)) {
		return o, true, nil
	}
	listed := map[schema.ChangePath]bool{}
	for line := range bytes.Lines(data) {
		entry := &outboxEntry{}
		if json.Unmarshal(line, entry) != nil || entry.Path == "" || listed[entry.Path] {
			continue
		}
		listed[entry.Path] = true
		o.entries = append(o.entries, entry)
	}
	return o, false, nil
}

// outboxFiles returns the change files in the outbox's folder, each with the time when it was written.
func outboxFiles(board home.Board) (map[schema.ChangePath]time.Time, error) {
	written := map[schema.ChangePath]time.Time{}
	folder := os.DirFS(board.OutboxFile(board.ChangesDir()))
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".yaml") {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		written[schema.ChangePath(board.ChangesDir()+"/"+name)] = info.ModTime()
		return nil
	})
	return written, err
}

// relist adds the files that the index lacks, and saves it.
func (v *view) relist(ctx context.Context, o *outbox, written map[schema.ChangePath]time.Time) error {
	lost := maps.Clone(written)
	for _, entry := range o.entries {
		delete(lost, entry.Path)
	}
	if len(lost) == 0 {
		return o.save()
	}
	branches, err := v.otherBranches(ctx)
	if err != nil {
		return err
	}
	for path := range lost {
		waitsOn, err := v.waitsOn(path, branches)
		if err != nil {
			return err
		}
		o.entries = append(o.entries, &outboxEntry{Path: path, WaitsOn: waitsOn})
	}
	slices.SortFunc(o.entries, func(a, b *outboxEntry) int {
		return cmp.Or(written[a.Path].Compare(written[b.Path]), cmp.Compare(a.Path, b.Path))
	})
	if err := o.save(); err != nil {
		return err
	}
	v.relisted = len(lost)
	return nil
}

// branchTip is a branch, local or on a remote, and its commit.
type branchTip struct {
	branch schema.Branch
	tip    repo.Hash
}

// otherBranches lists all but the board branch, local ones first.
func (v *view) otherBranches(ctx context.Context) ([]branchTip, error) {
	refs, err := v.repo.Refs(ctx, "refs/heads", "refs/remotes")
	if err != nil {
		return nil, err
	}
	var branches []branchTip
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		branch, isLocal := ref.Branch()
		if !isLocal {
			_, name, _ := strings.Cut(ref.Short(), "/")
			branch = schema.Branch(name)
		}
		if branch != v.options.Branch && branch != detachedHead {
			branches = append(branches, branchTip{branch: branch, tip: refs[ref]})
		}
	}
	return branches, nil
}

// waitsOn returns the first of the branches that holds a file which the board branch lacks, so that the file does
// not slip past that branch's review.
func (v *view) waitsOn(path schema.ChangePath, branches []branchTip) (schema.Branch, error) {
	board := []branchTip{{tip: v.sources.tips[fromUpstream]}, {tip: v.sources.tips[fromBranch]}}
	for _, candidate := range slices.Concat(board, branches) {
		file, err := v.repo.Lookup(candidate.tip, string(path))
		if err != nil || file.Hash != "" {
			return candidate.branch, err
		}
	}
	return "", nil
}
