package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// scrubber takes the text of purged tasks out of the store's files. Doing it again changes nothing.
type scrubber struct {
	home   home.Board
	purged []schema.TaskID
	// unnamed holds the outbox's attachments that no event seen so far names.
	unnamed map[string]bool
}

func scrub(board home.Board, purged []schema.TaskID) error {
	s := scrubber{home: board, purged: purged, unnamed: map[string]bool{}}
	attachments, err := filesUnder(board.OutboxFile(board.AttachmentsDir()))
	if err != nil {
		return err
	}
	for _, path := range attachments {
		s.unnamed[path] = true
	}
	if err := s.scrubJournal(); err != nil {
		return err
	}
	paths, err := s.eventFiles()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := s.scrubFile(path); err != nil {
			return err
		}
	}
	for path := range s.unnamed {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// eventFiles lists the files, other than the journal, that hold events.
func (s scrubber) eventFiles() ([]string, error) {
	inOutbox, err := filesUnder(s.home.OutboxFile(s.home.ChangesDir()))
	if err != nil {
		return nil, err
	}
	discarded, err := filesUnder(filepath.Dir(s.home.Discarded("")))
	if err != nil {
		return nil, err
	}
	paths := slices.Concat(inOutbox, discarded)
	entries, err := os.ReadDir(s.home.Dir())
	for _, entry := range entries {
		if path := filepath.Join(s.home.Dir(), entry.Name()); strings.HasPrefix(path, s.home.DamagedJournal("")) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func (s scrubber) scrubFile(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	kept := s.redact(content)
	if bytes.Equal(kept, content) {
		return nil
	}
	return private.Write(path, kept)
}

func (s scrubber) scrubJournal() error {
	j, err := openJournal(s.home)
	if err != nil {
		return err
	}
	header, err := readOutboxHeader(s.home)
	if err != nil {
		return err
	}
	if j.generation == header.Sealed {
		return j.restart(nil)
	}
	records, err := j.read(j.start)
	if err != nil {
		return err
	}
	var kept []byte
	for _, record := range records {
		documents := s.redact(record.documents)
		if !record.damaged {
			kept = fmt.Appendf(kept, recordHeader, len(documents), crc32.ChecksumIEEE(documents))
		}
		kept = append(kept, documents...)
	}
	return j.restart(kept)
}

// redact also notes the attachments that what is left still names.
func (s scrubber) redact(content []byte) []byte {
	kept := schema.Redact(content, s.purged)
	maps.DeleteFunc(s.unnamed, func(path string, _ bool) bool {
		return bytes.Contains(kept, []byte(filepath.Base(path)))
	})
	return kept
}

// filesUnder takes a folder that does not exist for an empty one.
func filesUnder(dir string) ([]string, error) {
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return paths, nil
	}
	return paths, err
}

// isChangePath keeps a path from git's history from leading out of the outbox.
func (v *view) isChangePath(path schema.ChangePath) bool {
	name, inside := strings.CutPrefix(string(path), v.home.ChangesDir()+"/")
	return inside && isPlainName("/"+name) && strings.HasSuffix(name, ".yaml")
}
