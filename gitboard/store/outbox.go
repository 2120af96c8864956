package store

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// outbox lists the change files that this clone sealed or copied, oldest first.
// The clone keeps them after they are sent, in case a force-push drops one.
type outbox struct {
	home    home.Board
	header  outboxHeader
	entries []*outboxEntry
}

// outboxHeader is the index's first line, which is all that most commands read.
type outboxHeader struct {
	private.Versioned
	Generation generation `json:"generation"`
	// Sealed is the last journal whose events are all in the outbox.
	Sealed generation `json:"sealed,omitempty"`
	// Sum is the digest of the index's other lines. Builds that do not check it leave it out.
	Sum schema.Digest `json:"sum,omitempty"`
}

type outboxEntry struct {
	Path schema.ChangePath `json:"path"`
	// WaitsOn is the branch that the file was committed on or copied from.
	WaitsOn schema.Branch `json:"waitsOn,omitempty"`
	// Retired is true once a commit has deleted the file, so that it is not sent again.
	Retired bool `json:"retired,omitempty"`
	// Provisional is true while that commit has not been seen upstream, so that a reset can take it back.
	Provisional bool `json:"provisional,omitempty"`
	// Sent is true once the upstream has held the file, so that a sync can tell that a force-push dropped it.
	Sent bool `json:"sent,omitempty"`
}

// detachedHead stands in WaitsOn for a file copied from a commit that no branch named. No branch can have this name.
const detachedHead schema.Branch = "HEAD"

func readOutboxHeader(board home.Board) (outboxHeader, error) {
	path := board.OutboxIndex()
	line, size, err := readFirstLine(path)
	if size == 0 || err != nil {
		return outboxHeader{}, err
	}
	return decodeOutboxHeader(path, line)
}

func decodeOutboxHeader(path string, line []byte) (outboxHeader, error) {
	var header outboxHeader
	if err := json.Unmarshal(line, &header); err != nil {
		return header, damagedOutbox(path, 1, err)
	}
	return header, header.Check(path)
}

func damagedOutbox(path string, line int, err error) error {
	return schema.Failed.Errorf("", "%s is damaged at line %d (%w); delete it, and the change files beside it are listed again",
		path, line, err)
}

func readOutbox(board home.Board) (*outbox, error) {
	path := board.OutboxIndex()
	data, err := private.Read(path)
	if err != nil {
		return nil, err
	}
	o := &outbox{home: board}
	if len(data) == 0 {
		return o, nil
	}
	lines := slices.Collect(bytes.Lines(data))
	o.header, err = decodeOutboxHeader(path, lines[0])
	if err != nil {
		return nil, err
	}
	for i, line := range lines[1:] {
		entry := &outboxEntry{}
		if err := json.Unmarshal(line, entry); err != nil {
			return nil, damagedOutbox(path, i+2, err)
		}
		o.entries = append(o.entries, entry)
	}
	return o, nil
}

func (o *outbox) save() error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, entry := range o.entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	o.header.Versioned = private.Current()
	o.header.Generation = newGeneration()
	o.header.Sum = schema.DigestOf(lines.String())
	header, err := json.Marshal(o.header)
	if err != nil {
		return err
	}
	return private.Write(o.home.OutboxIndex(), slices.Concat(header, []byte("\n"), lines.Bytes()))
}

// add stores a file, without the text of any purged task. It is part of the outbox once save has run.
func (o *outbox) add(entry outboxEntry, content []byte) error {
	content, err := redacted(o.home, content)
	if err != nil {
		return err
	}
	// A file with no index beside it would be taken for one that the index has lost.
	if o.header.Generation == "" {
		if err := o.save(); err != nil {
			return err
		}
	}
	o.entries = slices.DeleteFunc(o.entries, func(old *outboxEntry) bool { return old.Path == entry.Path })
	o.entries = append(o.entries, &entry)
	return private.Write(o.home.OutboxFile(string(entry.Path)), content)
}

func (o *outbox) hasProvisional() bool {
	return slices.ContainsFunc(o.entries, func(entry *outboxEntry) bool { return entry.Provisional })
}

func readOutboxEvents(board home.Board, path schema.ChangePath) ([]schema.Event, error) {
	content, err := os.ReadFile(board.OutboxFile(string(path)))
	if err != nil {
		return nil, err
	}
	return schema.ReadChangeFile(content)
}

// seal turns the journal into a change file, whose path and bytes never change
// again. Saving the index is the deciding step: after a crash, the next refresh
// sees that this journal was sealed and empties it. apart may name a task whose events get files of their own.
func (v *view) seal(author schema.Person, apart schema.TaskID) error {
	records, err := v.journal.read(v.journal.start)
	if len(records) == 0 || err != nil {
		return err
	}
	var documents []byte
	for _, record := range records {
		if !record.damaged {
			documents = append(documents, record.documents...)
			continue
		}
		if err := v.journal.setAside(record.documents); err != nil {
			return err
		}
	}
	o, err := readOutbox(v.home)
	if err != nil {
		return err
	}
	now := v.options.now()
	for _, content := range changeFilesApart(documents, apart) {
		if err := o.add(outboxEntry{Path: schema.NewChangePath(now, author)}, content); err != nil {
			return err
		}
	}
	o.header.Sealed = v.journal.generation
	return o.save()
}
