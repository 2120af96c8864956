package history

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"kangentic/adapters"
)

// A Tail follows a history as it grows, in bounded memory. It is for one goroutine at a time.
type Tail struct {
	format adapters.HistoryFormat
	path   string

	decoder  decoder
	recorder recorder
	position position
	// file and mark identify what has been read: a file can be replaced, or rewritten in place.
	file fs.FileInfo
	mark mark
}

// mark is the last bytes before a position.
type mark [256]byte

// Follow returns a Tail at the start of a file, which need not exist yet.
func Follow(format adapters.HistoryFormat, path string) *Tail {
	return &Tail{format: format, path: path, decoder: decoderFor(format)}
}

// Update reads what was appended since the last call. A missing file, or a format
// that cannot be read, gives an empty summary. A truncated or replaced file is read anew.
func (t *Tail) Update() (Summary, error) {
	if t.decoder == nil {
		return Summary{}, nil
	}
	file, info, err := openRegular(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		*t = *Follow(t.format, t.path)
		return Summary{}, nil
	}
	if err != nil {
		return t.summary(), err
	}
	defer file.Close() //nolint:errcheck // it was only read
	if !os.SameFile(t.file, info) || t.markIn(file) != t.mark {
		*t = *Follow(t.format, t.path)
	}
	err = t.position.readLines(file, func(line []byte) { t.decoder.decode(line, &t.recorder) })
	t.file = info
	t.mark = t.markIn(file)
	return t.summary(), err
}

func (t *Tail) markIn(file io.ReaderAt) mark {
	var m mark
	length := min(t.position.offset, int64(len(m)))
	_, _ = file.ReadAt(m[:length], t.position.offset-length) // a short read gives another mark, as it should
	return m
}

// summary shares nothing with the recorder, so that the caller can keep it.
func (t *Tail) summary() Summary {
	s := t.recorder.Summary
	s.Recent = slices.Clone(s.Recent)
	s.UserMessages = slices.Clone(s.UserMessages)
	if s.Failure != nil {
		s.Failure = new(*s.Failure)
	}
	return s
}
