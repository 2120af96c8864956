package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"kangentic/schema"
)

const ticketSuffix = ".json"

// folder holds the tickets, and a lock that is held to read or write any of them.
type folder string

func folderOf(limits Limits) folder { return folder(filepath.Join(limits.Dir, "queue")) }

// withLine calls use with the living tickets, under the folder's lock.
func (f folder) withLine(use func(line) error) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return fmt.Errorf("lock the session queue: %w", err)
	}
	lock := flock.New(filepath.Join(string(f), "lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock the session queue: %w", err)
	}
	defer func() { _ = lock.Close() }()
	l, err := f.read()
	if err != nil {
		return fmt.Errorf("read the session queue: %w", err)
	}
	return use(l)
}

// read also deletes the tickets that nobody holds.
func (f folder) read() (line, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil {
		return nil, err
	}
	var tickets line
	for _, entry := range entries {
		t := ticket{path: filepath.Join(string(f), entry.Name())}
		if filepath.Ext(t.path) != ticketSuffix {
			continue
		}
		held, err := t.load()
		switch {
		case errors.Is(err, fs.ErrNotExist): // giving a ticket up takes no lock
		case err != nil:
			return nil, fmt.Errorf("%s: %w", t.path, err)
		case held:
			tickets = append(tickets, t)
		default:
			_ = os.Remove(t.path)
		}
	}
	return ordered(tickets), nil
}

// observer only ever shares the lock, so that no observer is taken for the holder.
func (t ticket) observer() *flock.Flock { return flock.New(t.path, flock.SetFlag(os.O_RDONLY)) }

func (t *ticket) load() (held bool, err error) {
	probe := t.observer()
	if free, err := probe.TryRLock(); free || err != nil {
		return false, errors.Join(err, probe.Close())
	}
	data, err := os.ReadFile(t.path)
	if err != nil {
		return false, err
	}
	return true, json.Unmarshal(data, t)
}

// issue writes and locks a ticket. It is not synced: no lock outlives the machine.
func (f folder) issue(t ticket) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(string(f), schema.RandomID(16)+ticketSuffix))
	data, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(lock.Path(), data, 0o600); err != nil {
		return nil, err
	}
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return lock, nil
}

func discard(lock *flock.Flock) {
	if lock != nil {
		_ = os.Remove(lock.Path())
		_ = lock.Close() // a file that stays is deleted by the next reader
	}
}
