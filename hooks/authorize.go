package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Authorization is this clone's allowlist, and what it and earlier ones have released.
type Authorization struct {
	State AllowlistState `json:"state"`
	Allowlist
	// Left is how many more commands it may release, if it has a count.
	Left     *int              `json:"left,omitempty"`
	Releases []ReleasedCommand `json:"releases"`
}

// ReleasedCommand is a command that ran with no person asked.
type ReleasedCommand struct {
	At      time.Time        `json:"at"`
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Agent   schema.AgentName `json:"agent"`
	Command string           `json:"command"`
	Prefix  string           `json:"prefix"`
}

type allowlistFile struct {
	private.Versioned
	Allowlist
}

// authority is the folder of a clone's own state, as the place of its allowlist.
type authority string

func (p *Project) authority() authority { return authority(p.repo.StateDir()) }

func (a authority) path() string                     { return filepath.Join(string(a), "allowlist.json") }
func (a authority) lock() (unlock func(), err error) { return private.Lock(a.path() + ".lock") }

func (a authority) log() private.Lines[ReleasedCommand] {
	return private.Lines[ReleasedCommand](filepath.Join(string(a), "releases.jsonl"))
}

func (a authority) read() (Allowlist, error) {
	var file allowlistFile
	_, err := private.ReadJSON(a.path(), &file)
	return file.Allowlist, err
}

// write removes the file for an empty list.
func (a authority) write(list Allowlist) error {
	if len(list.Prefixes) > 0 {
		return private.WriteJSON(a.path(), allowlistFile{private.Current(), list})
	}
	if err := os.Remove(a.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Authorize replaces the allowlist; with no prefixes it removes it. A lifetime or count of zero is no limit.
func (p *Project) Authorize(prefixes []string, lifetime time.Duration, count int) error {
	if err := p.caller.needsPerson("authorize"); err != nil {
		return err
	}
	if lifetime < 0 || count < 0 {
		return errors.New("the limits of an allowlist cannot be negative")
	}
	prefixes, err := cleanPrefixes(prefixes)
	if err != nil {
		return err
	}
	list := Allowlist{Prefixes: prefixes, SetAt: time.Now().UTC(), Count: count}
	if lifetime > 0 {
		list.Until = list.SetAt.Add(lifetime)
	}
	unlock, err := p.authority().lock()
	if err != nil {
		return err
	}
	defer unlock()
	return p.authority().write(list)
}

// Authorization returns the allowlist and the releases, oldest first.
func (p *Project) Authorization() (Authorization, error) {
	list, err := p.authority().read()
	if err != nil {
		return Authorization{}, fmt.Errorf("%w; set the allowlist again, or run `kangentic authorize --clear`", err)
	}
	releases, err := p.authority().log().Read()
	list.Prefixes = orEmpty(list.Prefixes)
	shown := Authorization{State: list.state(time.Now()), Allowlist: list, Releases: orEmpty(releases)}
	if list.Count > 0 {
		shown.Left = new(max(list.Count-list.Used, 0))
	}
	return shown, err
}

// AgentHook is the life of an agent's hook. dir is the folder of a clone's sessions.
func AgentHook(ctx context.Context, dir string, task schema.TaskID, id schema.SessionID, args []string, in io.Reader, out io.Writer) error {
	return session.Open(dir).Hook(ctx, task, id, args, in, session.Releaser{Decide: authority(filepath.Dir(dir)).release, Answer: out})
}

// release reports whether a command may run, once that is counted and logged on disk.
func (a authority) release(by session.Record, command string) (bool, error) {
	if _, err := os.Stat(a.path()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	unlock, err := a.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	list, err := a.read()
	prefix, found := list.match(command)
	now := time.Now().UTC()
	if err != nil || !found || list.state(now) != AllowlistActive {
		return false, err
	}
	// Count first: a crash may waste a release, but never adds one.
	list.Used++
	if err := a.write(list); err != nil {
		return false, err
	}
	if err := a.log().Append(ReleasedCommand{
		At:      now,
		Task:    by.Task,
		Session: by.ID,
		Agent:   by.Agent,
		Command: command,
		Prefix:  prefix,
	}); err != nil {
		return false, err
	}
	err = syncFile(string(a.log()))
	return err == nil, err
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
