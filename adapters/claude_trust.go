package adapters

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// Claude Code treats a lock this old as abandoned, and so do we.
const claudeLockLifetime = 10 * time.Second

// jsonObject keeps the values that it does not know exactly as they were.
type jsonObject map[string]json.RawMessage

// trustInClaude records dir as trusted. Claude Code has no per-session way to say so.
func trustInClaude(dir string) error {
	path, err := claudeConfigFile(os.Getenv("CLAUDE_CONFIG_DIR"))
	if err != nil {
		return err
	}
	if err := addClaudeTrust(path, realPath(dir)); err != nil {
		return fmt.Errorf("trust %q in %s: %w", dir, path, err)
	}
	return nil
}

// claudeConfigFile takes the value of CLAUDE_CONFIG_DIR.
func claudeConfigFile(folder string) (string, error) {
	if folder == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("find Claude Code's configuration: %w", err)
		}
		folder = home
	}
	return filepath.Join(folder, ".claude.json"), nil
}

func addClaudeTrust(path, dir string) error {
	return editClaudeConfig(path, func(config json.RawMessage) (json.RawMessage, bool, error) {
		return setTrue(config, "projects", dir, "hasTrustDialogAccepted")
	})
}

func claudeTrusts(path, dir string) (bool, error) {
	var config struct{ Projects jsonObject }
	err := readSettings(path, &config)
	return config.Projects[dir] != nil, err
}

// removeClaudeTrust drops the folder's whole entry, whose other keys are of no use without the folder.
func removeClaudeTrust(path, dir string) error {
	return editClaudeConfig(path, func(document json.RawMessage) (json.RawMessage, bool, error) {
		var config, projects jsonObject
		if err := json.Unmarshal(document, &config); err != nil {
			return nil, false, err
		}
		if err := json.Unmarshal(config["projects"], &projects); err != nil {
			return nil, false, err
		}
		delete(projects, dir)
		remaining, err := projects.encode()
		if err != nil {
			return nil, false, err
		}
		config["projects"] = remaining
		edited, err := config.encode()
		return edited, err == nil, err
	})
}

// editClaudeConfig hands edit nil if there is no file yet.
func editClaudeConfig(path string, edit func(json.RawMessage) (edited json.RawMessage, changed bool, err error)) error {
	unlock, err := lockClaudeConfig(path)
	if err != nil {
		return err
	}
	defer unlock()

	path = realPath(path) // replacing a link would cut it off from a dotfiles repository
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = nil
	} else if err != nil {
		return err
	}
	edited, changed, err := edit(data)
	if err != nil || !changed {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(edited))
}

// setTrue sets the value under a path of keys, creating the objects on the way.
func setTrue(document json.RawMessage, keys ...string) (edited json.RawMessage, changed bool, err error) {
	if len(keys) == 0 {
		return json.RawMessage("true"), string(document) != "true", nil
	}
	var object jsonObject
	if document != nil {
		if err := json.Unmarshal(document, &object); err != nil {
			return nil, false, err
		}
	}
	if object == nil {
		object = jsonObject{}
	}
	member, changed, err := setTrue(object[keys[0]], keys[1:]...)
	if err != nil || !changed {
		return nil, false, err
	}
	object[keys[0]] = member
	edited, err = object.encode()
	return edited, err == nil, err
}

func (object jsonObject) encode() (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(object)
	return out.Bytes(), err
}

// lockClaudeConfig takes the lock that Claude Code itself takes: a folder beside the file.
func lockClaudeConfig(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := path + ".lock"
	deadline := time.Now().Add(claudeLockLifetime + time.Second)
	for time.Now().Before(deadline) {
		err := os.Mkdir(lock, 0o700)
		if err == nil {
			return func() { _ = os.Remove(lock) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > claudeLockLifetime {
			_ = os.Remove(lock)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil, fmt.Errorf("%s stays locked", lock)
}

// realPath resolves links, as the CLIs do before they look a folder up.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
