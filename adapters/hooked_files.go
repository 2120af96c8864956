package adapters

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/tailscale/hujson"

	"kangentic/schema"
)

// historyTail holds a final reply of the greatest length, escaped, and the records after it.
const historyTail = 4 * schema.MaxTextBytes

// homePath joins names to the folder that a variable names, or else to fallback under HOME.
func homePath(variable, fallback string, names ...string) string {
	folder := os.Getenv(variable)
	home, _ := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		folder = filepath.Join(home, rest)
	} else if folder == "" {
		folder = filepath.Join(home, fallback)
	}
	return filepath.Join(append([]string{folder}, names...)...)
}

// readSettings decodes JSON that may have comments. A missing or empty file leaves into as it is.
func readSettings[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	if err := decodeSettings(data, into); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// readJSON reports whether it could read and decode a file that the caller can do without.
func readJSON[T any](path string, into *T) bool {
	data, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	return json.Unmarshal(data, into) == nil
}

func decodeSettings[T any](data []byte, into *T) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	data, err := hujson.Standardize(slices.Concat(data, []byte("\n"))) // a copy, in which a last comment ends
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// writeWiring leaves a file that is already right alone, since CLIs watch their folders.
func writeWiring(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

func writeWiringJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeWiring(path, data)
}

// lastRecords decodes the lines at the end of a history, newest first, and skips those that it cannot.
func lastRecords[T any](path string) iter.Seq[T] {
	return func(yield func(T) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()
		_, _ = file.Seek(-historyTail, io.SeekEnd) // fails for a shorter file, which is read whole
		data, _ := io.ReadAll(file)
		for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
			var record T
			if json.Unmarshal(line, &record) != nil {
				continue
			}
			if !yield(record) {
				return
			}
		}
	}
}

// editMember decodes one member of an object, which may be missing, and stores what edit makes of it.
func editMember[T any](object *jsonObject, key string, edit func(*T) error) error {
	var value T
	if err := decodeSettings((*object)[key], &value); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	if err := edit(&value); err != nil {
		return err
	}
	if *object == nil {
		*object = jsonObject{}
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	(*object)[key] = data
	return nil
}
