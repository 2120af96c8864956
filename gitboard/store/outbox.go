package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// outbox lists the change files that this clone sealed or copied, oldest first.
// The clone keeps them after they are sent, in case a force-push drops one.
type outbox struct {
	outboxHeader
	dir     string
	entries []*outboxEntry
}

// outboxHeader is the index's first line, which is all that most commands read.
type outboxHeader struct {
	private.Versioned
	Generation generation `json:"generation"`
	// Sealed is the last journal whose events are all in the outbox.
	Sealed generation `json:"sealed,omitempty"`
}

type outboxEntry struct {
	Path schema.ChangePath `json:"path"`
	// WaitsOn is the branch that the file was committed on or copied from.
	WaitsOn schema.Branch `json:"waitsOn,omitempty"`
	// Retired is true once a commit has deleted the file, so that it is not sent again.
	Retired bool `json:"retired,omitempty"`
	// Provisional is true while that commit has not been seen upstream, so that a reset can take it back.
	Provisional bool `json:"provisional,omitempty"`
}

func (s *Store) outboxIndex() string { return filepath.Join(s.dir, "outbox", "index.jsonl") }

// outboxFile is where the clone keeps its copy of a path in the repository.
func (s *Store) outboxFile(path string) string {
	return filepath.Join(s.dir, "outbox", filepath.FromSlash(path))
}

func (s *Store) readOutboxHeader() (outboxHeader, error) {
	line, size, err := readFirstLine(s.outboxIndex())
	if size == 0 || err != nil {
		return outboxHeader{}, err
	}
	return s.decodeOutboxHeader(line)
}

func (s *Store) decodeOutboxHeader(line []byte) (header outboxHeader, err error) {
	if err := json.Unmarshal(line, &header); err != nil {
		return header, s.errOutbox(1, err)
	}
	return header, header.Check(s.outboxIndex())
}

func (s *Store) errOutbox(line int, err error) error {
	return fmt.Errorf("%s is damaged at line %d (%w); mend that line: the change files beside it are intact", s.outboxIndex(), line, err)
}

func (s *Store) readOutbox() (*outbox, error) {
	o := &outbox{dir: filepath.Dir(s.outboxIndex())}
	data, err := private.Read(s.outboxIndex())
	if len(data) == 0 || err != nil {
		return o, err
	}
	lines := slices.Collect(bytes.Lines(data))
	if o.outboxHeader, err = s.decodeOutboxHeader(lines[0]); err != nil {
		return nil, err
	}
	for i, line := range lines[1:] {
		entry := &outboxEntry{}
		if err := json.Unmarshal(line, entry); err != nil {
			return nil, s.errOutbox(i+2, err)
		}
		o.entries = append(o.entries, entry)
	}
	return o, nil
}

func (o *outbox) save() error {
	o.Versioned = private.Current()
	o.Generation = newGeneration()
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	if err := encoder.Encode(o.outboxHeader); err != nil {
		return err
	}
	for _, entry := range o.entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return private.Write(filepath.Join(o.dir, "index.jsonl"), data.Bytes())
}

// add stores a file. It is part of the outbox once save has run.
func (o *outbox) add(entry outboxEntry, content []byte) error {
	o.entries = slices.DeleteFunc(o.entries, func(old *outboxEntry) bool { return old.Path == entry.Path })
	o.entries = append(o.entries, &entry)
	return private.Write(filepath.Join(o.dir, filepath.FromSlash(string(entry.Path))), content)
}

func (s *Store) readOutboxEvents(path schema.ChangePath) ([]schema.Event, error) {
	content, err := os.ReadFile(s.outboxFile(string(path)))
	if err != nil {
		return nil, err
	}
	return schema.ReadChangeFile(content)
}

// seal turns the journal into a change file, whose path and bytes never change
// again. Saving the index is the deciding step: after a crash, the next refresh
// sees that this journal was sealed and empties it.
func (v *view) seal(author schema.Person) error {
	records, err := v.journal.read(v.journal.start)
	if len(records) == 0 || err != nil {
		return err
	}
	var documents []byte
	for _, record := range records {
		if !record.damaged {
			documents = append(documents, record.documents...)
		} else if err := v.journal.setAside(record.documents); err != nil {
			return err
		}
	}
	o, err := v.readOutbox()
	if err != nil {
		return err
	}
	now := time.Now()
	for _, content := range schema.ChangeFiles(documents) {
		if err := o.add(outboxEntry{Path: schema.NewChangePath(now, author)}, content); err != nil {
			return err
		}
	}
	o.Sealed = v.journal.generation
	return o.save()
}

// detachedHead stands in WaitsOn for a file copied from a commit that no branch named. No branch can have this name.
const detachedHead schema.Branch = "HEAD"

// adopt copies to the outbox the files that only the checked-out branch holds
// and that the events build on, so that those tasks stay when the person leaves it.
func (v *view) adopt(events []schema.Event) error {
	v.adopted = 0
	if v.sources.trees[fromHead] == v.sources.trees[fromBranch] || v.sources.trees[fromHead] == "" {
		return nil
	}
	var paths []schema.ChangePath
	for _, e := range events {
		for _, path := range append(v.cache.filesOf(e.Task), v.cache.filesOf(e.After)...) {
			if v.cache.file(path).onlyInHead() && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	o, err := v.readOutbox()
	if err != nil {
		return err
	}
	for _, path := range paths {
		content, err := v.repo.Blob(v.cache.file(path).blobs[fromHead], schema.MaxChangeFileBytes)
		if err != nil {
			return err
		}
		held, err := schema.ReadChangeFile(content)
		if err == nil {
			err = v.adoptAttachments(held)
		}
		if err != nil {
			return err
		}
		v.adopted += len(slices.DeleteFunc(held, func(h schema.Event) bool {
			return slices.ContainsFunc(events, func(e schema.Event) bool { return e.Task == h.Task || e.After == h.Task })
		}))
		if err := o.add(outboxEntry{Path: path, WaitsOn: v.sources.checkedOut}, content); err != nil {
			return err
		}
	}
	return o.save()
}
