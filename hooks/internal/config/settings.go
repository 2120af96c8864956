// Package config reads and writes a person's own settings, and finds the agents that they name.
package config

import (
	"errors"
	"fmt"
	"path/filepath"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Settings is a person's config: a global file, and one for the clone that wins over it.
type Settings struct {
	clone home.Clone // zero where only the global file counts
}

// Of returns the settings that apply in a clone.
func Of(clone home.Clone) Settings { return Settings{clone: clone} }

// Open returns the settings that apply in dir, or with global, the global file alone.
func Open(dir string, global bool) (Settings, error) {
	if global {
		return Settings{}, nil
	}
	r, err := repo.Open(dir)
	if errors.Is(err, repo.ErrNotARepository) {
		return Settings{}, fmt.Errorf("%w; --global works anywhere", err)
	}
	if err != nil {
		return Settings{}, err
	}
	return Of(r.Home()), nil
}

// In returns the config that applies in dir, which need not be in a repository.
func In(dir string) (schema.Config, error) {
	settings, _ := Open(dir, false) // outside a repository only the global file counts
	return Read(settings)
}

// inReadable is In that fails for a repository that cannot be opened.
func inReadable(dir string) (schema.Config, error) {
	settings, err := Open(dir, false)
	if err != nil && !errors.Is(err, repo.ErrNotARepository) {
		return schema.Config{}, err
	}
	return Read(settings)
}

// Paths lists the files of some settings, the one that wins last.
func Paths(s Settings) []string {
	var paths []string
	if global := home.UserConfig(); global != "" {
		paths = append(paths, global)
	}
	if s.clone.GitDir != "" {
		paths = append(paths, s.clone.Config())
	}
	return paths
}

// Read lays the files of some settings over the defaults.
func Read(s Settings) (schema.Config, error) {
	files, err := s.Files()
	if err != nil {
		return schema.Config{}, err
	}
	return schema.ReadConfig(files...)
}

// Files reads the config files, the one that wins last.
func (s Settings) Files() ([]schema.ConfigFile, error) {
	var files []schema.ConfigFile
	for _, path := range Paths(s) {
		data, err := private.Read(path)
		if err != nil {
			return nil, err
		}
		files = append(files, schema.ConfigFile{Name: path, Data: data})
	}
	return files, nil
}

// Set writes a key to the file that wins.
func (s Settings) Set(key, value string) error {
	return s.edit(func(file schema.ConfigFile) ([]byte, error) { return schema.SetConfig(file, key, value) })
}

// Unset removes a key from the file that wins.
func (s Settings) Unset(key string) error {
	return s.edit(func(file schema.ConfigFile) ([]byte, error) { return schema.UnsetConfig(file, key) })
}

func (s Settings) edit(change func(schema.ConfigFile) ([]byte, error)) error {
	// Settings hold permissions, and commands that run.
	if caller := policy.Identify(s.clone, "", schema.AgentConfig{}); caller.IsAgent() {
		return caller.NeedsPerson(schema.OpConfig.Action())
	}
	paths := Paths(s)
	if len(paths) == 0 {
		return errors.New("there is no folder for the global config; set HOME or XDG_CONFIG_HOME")
	}
	path := paths[len(paths)-1]
	unlock, err := private.Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a dotfiles repository stays a link
	}
	data, err := private.Read(path)
	if err != nil {
		return err
	}
	edited, err := change(schema.ConfigFile{Name: path, Data: data})
	if err != nil {
		return err
	}
	return private.Write(path, edited)
}
