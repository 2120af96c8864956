package session

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

const (
	// A log that outgrows maxOutputBytes is cut to its last keptOutputBytes.
	maxOutputBytes  = 2 << 20
	keptOutputBytes = 1 << 20
	// maxMatchedBytes is how much of the end of a line a pattern sees.
	maxMatchedBytes = 16 << 10
)

// Output returns the lines that a task's Process has printed, without escape sequences or control characters.
func (s *Store) Output(task schema.TaskID) ([]string, error) {
	data, err := private.Read(s.files.outputFile(task))
	if err != nil {
		return nil, fmt.Errorf("read the log: %w", err)
	}
	lines := []string{}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(ansi.Strip(line), "\r\n")
		// A progress bar draws itself again and again on one line.
		lastDrawn := line[strings.LastIndexByte(line, '\r')+1:]
		lines = append(lines, schema.Printable(lastDrawn))
	}
	return lines, nil
}

// outputLog is a file of bounded size. Cutting replaces it whole, so a reader needs no lock.
type outputLog struct {
	path   string
	file   *os.File
	size   int
	failed bool // the last write did, and was logged
}

func newOutputLog(path string) (*outputLog, error) {
	l := &outputLog{path: path}
	return l, l.replace(nil)
}

func (l *outputLog) replace(content []byte) error {
	if err := private.Write(l.path, content); err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, privateFile)
	if err != nil {
		return err
	}
	_ = l.file.Close() // there is none the first time
	l.file = file
	l.size = len(content)
	return nil
}

// write drops what it cannot keep: a full disk must not stop the command.
func (l *outputLog) write(data []byte) {
	err := l.append(data)
	if err != nil && !l.failed {
		log.Print(err)
	}
	l.failed = err != nil
}

func (l *outputLog) append(data []byte) error {
	if err := l.makeRoom(len(data)); err != nil {
		return err
	}
	written, err := l.file.Write(data)
	l.size += written
	return err
}

func (l *outputLog) makeRoom(needed int) error {
	if l.size+needed <= maxOutputBytes {
		return nil
	}
	all, err := private.Read(l.path)
	if err != nil {
		return err
	}
	kept := lastOf(all, keptOutputBytes)
	// Begin with a whole line, unless that would lose too much.
	if cut := bytes.IndexByte(kept, '\n'); cut < maxMatchedBytes {
		kept = kept[cut+1:]
	}
	return l.replace(kept)
}

// lineMatcher finds the first line that matches, however the output is cut up. A line need not have ended.
type lineMatcher struct {
	pattern *regexp.Regexp // nil once there is nothing to look for
	found   func(line string)
	open    []byte // the line that has not ended yet
}

func (m *lineMatcher) write(data []byte) {
	if m.pattern == nil {
		return
	}
	m.open = append(m.open, data...)
	for raw := range bytes.FieldsFuncSeq(m.open, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line := ansi.Strip(string(raw)); m.pattern.MatchString(line) {
			m.pattern = nil
			m.open = nil
			m.found(line)
			return
		}
	}
	unfinished := m.open[bytes.LastIndexAny(m.open, "\r\n")+1:]
	m.open = append(m.open[:0], lastOf(unfinished, maxMatchedBytes)...)
}
