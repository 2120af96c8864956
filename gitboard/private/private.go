// Package private reads and writes the state files that belong to one user
// and one clone. A write is whole or absent, whenever the process dies.
package private

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"kangentic/schema"
)

// Read returns a file's content, or nil if there is no such file.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Write replaces a file and syncs it to disk, making its folder if need be.
func Write(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("write %s: %w", path, rootCause(err))
	}
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Versioned is embedded in every JSON state file.
type Versioned struct {
	Format int `json:"format"`
}

// Current is the version that this build writes.
func Current() Versioned { return Versioned{Format: schema.Format} }

// Check refuses a file that a newer kangentic wrote, which this build could damage.
func (v Versioned) Check(path string) error {
	if v.Format > schema.Format {
		return &newerFormatError{path: path, format: v.Format}
	}
	return nil
}

type newerFormatError struct {
	path   string
	format int
}

func (e *newerFormatError) Error() string {
	return fmt.Sprintf("%s has format %d and this build reads up to %d; upgrade kangentic",
		e.path, e.format, schema.Format)
}

func (e *newerFormatError) Kind() schema.NoticeKind { return schema.ErrorOutdated }

type checker interface{ Check(path string) error }

// ReadJSON decodes a state file into a pointer to a struct that embeds
// Versioned. It leaves the struct as it is if there is no such file.
func ReadJSON(path string, into checker) (found bool, err error) {
	data, err := Read(path)
	if data == nil || err != nil {
		return false, err
	}
	decodeErr := json.Unmarshal(data, into)
	// A newer format comes first, since it would explain why the rest cannot be decoded.
	if err := into.Check(path); err != nil {
		return true, err
	}
	if decodeErr != nil {
		return true, schema.Failed.Errorf("", "%s is damaged (%w); mend it or move it away", path, decodeErr)
	}
	return true, nil
}

// WriteJSON is Write for a struct that embeds Versioned.
func WriteJSON(path string, value checker) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(data, '\n'))
}

// Lock waits for an exclusive lock on path. The system releases it if the process dies.
func Lock(path string) (unlock func(), err error) { return take(path, (*flock.Flock).Lock) }

// Share is Lock for a lock that several may hold at once.
func Share(path string) (unlock func(), err error) { return take(path, (*flock.Flock).RLock) }

// TryLock is Lock that does not wait.
func TryLock(path string) (unlock func(), locked bool, err error) {
	unlock, err = take(path, func(lock *flock.Flock) (err error) {
		locked, err = lock.TryLock()
		return err
	})
	return unlock, locked, err
}

func take(path string, acquire func(*flock.Flock) error) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if err := acquire(lock); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil // closing the file releases it in any case
}
