package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
)

// maxLineBytes leaves room for the longest message that can be sent. Longer lines hold images and tools' output.
const maxLineBytes = 2 << 20

// openRegular refuses a pipe or a device, which might never end.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	return file, info, err
}

// position is how far a file has been read.
type position struct {
	offset int64
	// inHugeLine says that offset is inside a line that is being skipped.
	inHugeLine bool
}

// readLines visits each whole line from p on, and leaves p before a half-written one.
// A line is valid only during its visit.
func (p *position) readLines(file io.ReaderAt, visit func(line []byte)) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(file, p.offset, math.MaxInt64-p.offset), 32<<10)
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line)+len(part) > maxLineBytes {
			p.inHugeLine = true
		}
		if p.inHugeLine {
			p.offset += int64(len(line) + len(part))
			line = line[:0]
		} else {
			line = append(line, part...)
		}
		switch {
		case err == nil:
			if !p.inHugeLine {
				visit(line)
			}
			p.offset += int64(len(line))
			p.inHugeLine = false
			line = line[:0]
		case errors.Is(err, io.EOF):
			return nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}
