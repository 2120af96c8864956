package policy

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/view"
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

// Authorizer keeps a board's allowlist, and releases agents' commands by it.
type Authorizer struct {
	Home home.Board
	Now  func() time.Time
}

type allowlistFile struct {
	private.Versioned
	Allowlist
}

// Authorize replaces the allowlist; with no prefixes it removes it. A lifetime or count of zero is no limit.
func (a Authorizer) Authorize(by Caller, prefixes []string, lifetime time.Duration, count int) error {
	if err := by.NeedsPerson(schema.OpAuthorize.Action()); err != nil {
		return err
	}
	if lifetime < 0 || count < 0 {
		return errors.New("the limits of an allowlist cannot be negative")
	}
	prefixes, err := cleanPrefixes(prefixes)
	if err != nil {
		return err
	}
	list := Allowlist{Prefixes: prefixes, SetAt: a.Now().UTC(), Count: count}
	if lifetime > 0 {
		list.Until = list.SetAt.Add(lifetime)
	}
	unlock, err := private.Lock(a.Home.AllowlistLock())
	if err != nil {
		return err
	}
	defer unlock()
	return a.write(list)
}

// Authorization returns the allowlist and the releases, oldest first.
func (a Authorizer) Authorization() (Authorization, error) {
	list, err := a.read()
	if err != nil {
		return Authorization{}, schema.Errorf("%w; set the allowlist again, or run %s", err, schema.OpAuthorize.Action().With("clear", ""))
	}
	releases, err := a.releases().Read()
	list.Prefixes = view.OrEmpty(list.Prefixes)
	shown := Authorization{State: list.state(a.Now()), Allowlist: list, Releases: view.OrEmpty(releases)}
	if list.Count > 0 {
		shown.Left = new(max(list.Count-list.Used, 0))
	}
	return shown, err
}

// Release reports whether a command may run, once that is counted and logged on disk.
func (a Authorizer) Release(by session.Record, command string) (bool, error) {
	if _, err := os.Stat(a.Home.Allowlist()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	unlock, err := private.Lock(a.Home.AllowlistLock())
	if err != nil {
		return false, err
	}
	defer unlock()
	list, err := a.read()
	if err != nil {
		return false, err
	}
	now := a.Now().UTC()
	prefix, found := list.match(command)
	if !found || list.state(now) != AllowlistActive {
		return false, nil
	}
	// Count first: a crash may waste a release, but never adds one.
	list.Used++
	if err := a.write(list); err != nil {
		return false, err
	}
	released := ReleasedCommand{At: now, Task: by.Task, Session: by.ID, Agent: by.Agent, Command: command, Prefix: prefix}
	if err := a.releases().Append(released); err != nil {
		return false, err
	}
	if err := syncFile(a.Home.Releases()); err != nil {
		return false, err
	}
	return true, nil
}

func (a Authorizer) releases() private.Lines[ReleasedCommand] {
	return private.Lines[ReleasedCommand](a.Home.Releases())
}

func (a Authorizer) read() (Allowlist, error) {
	var file allowlistFile
	_, err := private.ReadJSON(a.Home.Allowlist(), &file)
	return file.Allowlist, err
}

// write removes the file for an empty list.
func (a Authorizer) write(list Allowlist) error {
	if len(list.Prefixes) > 0 {
		return private.WriteJSON(a.Home.Allowlist(), allowlistFile{Versioned: private.Current(), Allowlist: list})
	}
	if err := os.Remove(a.Home.Allowlist()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
