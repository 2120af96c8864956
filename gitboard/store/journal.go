package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// The journal holds events as the YAML that a change file will hold, so sealing
// keeps even what this build does not understand. Its own lines are YAML comments.
const (
	journalHeader = "# kangentic journal, format %d, generation %s\n"
	recordMark    = "# record "
	recordHeader  = recordMark + "%d %08x\n"
)

// generation changes whenever a file is rewritten instead of appended to.
type generation string

func newGeneration() generation { return generation(schema.RandomID(12)) }

// journal is the events that are not in a change file yet: one record for each command.
type journal struct {
	home       home.Board
	path       string
	generation generation
	start, end int64 // of the records
}

// record is one command's events, or bytes that should have been.
type record struct {
	offset    int64
	documents []byte
	damaged   bool
}

func openJournal(board home.Board) (*journal, error) {
	j := &journal{home: board, path: board.Journal()}
	header, size, err := readFirstLine(j.path)
	if err != nil {
		return nil, err
	}
	var version private.Versioned
	if _, err := fmt.Sscanf(string(header), journalHeader, &version.Format, &j.generation); err == nil {
		j.start = int64(len(header))
		j.end = size
		return j, version.Check(j.path)
	}
	// There is no journal yet, or its first line is lost. The records carry their own sums.
	records, err := private.Read(j.path)
	if err != nil {
		return nil, err
	}
	return j, j.restart(records)
}

// readFirstLine returns nothing for a file that does not exist.
func readFirstLine(path string) (line []byte, size int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	if err != nil {
		return nil, 0, err
	}
	size, err = file.Seek(0, io.SeekEnd)
	return firstLine(start), size, err
}

// firstLine includes the line break. It is empty if there is none.
func firstLine(data []byte) []byte { return data[:bytes.IndexByte(data, '\n')+1] }

// restart begins a new generation that holds only records.
func (j *journal) restart(records []byte) error {
	next := newGeneration()
	header := fmt.Appendf(nil, journalHeader, schema.Format, next)
	if err := private.Write(j.path, append(header, records...)); err != nil {
		return err
	}
	j.generation = next
	j.start = int64(len(header))
	j.end = int64(len(header) + len(records))
	return nil
}

// append is the moment at which a command is acknowledged.
func (j *journal) append(events []schema.Event) error {
	documents := schema.AppendEvents(nil, events)
	data := fmt.Appendf(nil, recordHeader, len(documents), crc32.ChecksumIEEE(documents))
	data = append(data, documents...)
	file, err := os.OpenFile(j.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // Sync has reported any failure
	if err := writeAndSync(file, data, j.end); err != nil {
		return fmt.Errorf("nothing was recorded: %w", errors.Join(err, file.Truncate(j.end)))
	}
	j.end += int64(len(data))
	return nil
}

func writeAndSync(file *os.File, data []byte, offset int64) error {
	if _, err := file.WriteAt(data, offset); err != nil {
		return err
	}
	return file.Sync()
}

// read returns the records from offset on. Bytes after the last good record
// are from a command that died before it was acknowledged. They are cut off,
// but set aside, because a failing disk would look the same.
func (j *journal) read(offset int64) ([]record, error) {
	file, err := os.Open(j.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, j.end-offset)
	if _, err := file.ReadAt(data, offset); err != nil {
		return nil, fmt.Errorf("read %s: %w", j.path, err)
	}
	records := splitRecords(data, offset)
	intact := len(records)
	for intact > 0 && records[intact-1].damaged {
		intact--
	}
	if intact == len(records) {
		return records, nil
	}
	torn := records[intact].offset
	if err := j.setAside(data[torn-offset:]); err != nil {
		return nil, err
	}
	j.end = torn
	return records[:intact], os.Truncate(j.path, torn)
}

func (j *journal) setAside(data []byte) error {
	return private.Write(j.home.DamagedJournal(schema.RandomID(6)), data)
}

func splitRecords(data []byte, offset int64) []record {
	var records []record
	for len(data) > 0 {
		documents, length := intactRecord(data)
		next := record{offset: offset, documents: documents}
		if length == 0 {
			// No line of an event starts with the mark: text is indented or quoted.
			length = bytes.Index(data, []byte("\n"+recordMark)) + 1
			if length == 0 {
				length = len(data)
			}
			next.documents = data[:length]
			next.damaged = true
		}
		records = append(records, next)
		data = data[length:]
		offset += int64(length)
	}
	return records
}

// intactRecord reads the record at the start of data. length is 0 if that is damaged.
func intactRecord(data []byte) (documents []byte, length int) {
	header := firstLine(data)
	var size int
	var sum uint32
	if _, err := fmt.Sscanf(string(header), recordHeader, &size, &sum); err != nil {
		return nil, 0
	}
	if size < 0 || size > len(data)-len(header) {
		return nil, 0
	}
	documents = data[len(header) : len(header)+size]
	if crc32.ChecksumIEEE(documents) != sum {
		return nil, 0
	}
	return documents, len(header) + size
}

func (r record) events() ([]schema.Event, error) {
	if r.damaged {
		return nil, schema.Errorf("a record fails its checksum; the next %s sets it aside in the same folder",
			schema.OpCommit.Action())
	}
	return schema.ReadEvents(r.documents)
}
