package private

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Lines is the path of a log of JSON lines, which forgets its oldest as it grows.
type Lines[T any] string

const (
	trimAtBytes = 2 << 20
	keptLines   = 500
)

func (l Lines[T]) lock() (unlock func(), err error) { return Lock(string(l) + ".lock") }

// Append adds entries.
func (l Lines[T]) Append(entries ...T) error {
	unlock, err := l.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return l.append(entries)
}

// Extend adds what next makes of the entries so far, with no other writer in between.
func (l Lines[T]) Extend(next func(earlier []T) []T) error {
	unlock, err := l.lock()
	if err != nil {
		return err
	}
	defer unlock()
	earlier, err := l.Read()
	if err != nil {
		return err
	}
	return l.append(next(earlier))
}

func encodeLines[T any](entries []T) ([]byte, error) {
	var data []byte
	for _, entry := range entries {
		line, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		// The line break comes first, so that a line which a crash cut short cannot swallow this one.
		data = append(data, '\n')
		data = append(data, line...)
	}
	return data, nil
}

func (l Lines[T]) append(entries []T) error {
	data, err := encodeLines(entries)
	if err != nil {
		return err
	}
	if info, err := os.Stat(string(l)); err == nil && info.Size() > trimAtBytes {
		if err := l.trim(); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(string(l), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (l Lines[T]) trim() error {
	data, err := os.ReadFile(string(l))
	if err != nil {
		return err
	}
	lines := slices.Collect(bytes.Lines(last(data, trimAtBytes/2)))
	return Write(string(l), slices.Concat(last(lines, keptLines)...))
}

// last returns up to count elements from the end.
func last[E any](all []E, count int) []E { return all[max(len(all)-count, 0):] }

// Read returns the entries, oldest first. It passes over lines that it cannot read.
func (l Lines[T]) Read() ([]T, error) {
	data, err := Read(string(l))
	if err != nil {
		return nil, err
	}
	var entries []T
	for line := range bytes.Lines(data) {
		var entry T
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// Keep replaces the entries with what choose makes of them, with no other writer in between.
func (l Lines[T]) Keep(choose func(all []T) []T) error {
	unlock, err := l.lock()
	if err != nil {
		return err
	}
	defer unlock()
	all, err := l.Read()
	if err != nil {
		return err
	}
	data, err := encodeLines(choose(all))
	if err != nil {
		return err
	}
	return Write(string(l), data)
}

// Drain returns the entries and empties the log, in one step.
func (l Lines[T]) Drain() ([]T, error) {
	unlock, err := l.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	entries, err := l.Read()
	if err != nil {
		return nil, err
	}
	if err := os.Remove(string(l)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	return entries, nil
}
